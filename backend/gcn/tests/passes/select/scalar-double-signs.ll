; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: s_xor_b32 s{{\d+}}, s{{\d+}}, 0x80000000
; CHECK: s_and_b32 s{{\d+}}, s{{\d+}}, 0x7fffffff

define void @k(double inreg %x, ptr addrspace(1) %out) {
  %negated = fneg double %x
  %magnitude = call double @llvm.fabs.f64(double %x)
  store volatile double %negated, ptr addrspace(1) %out
  store volatile double %magnitude, ptr addrspace(1) %out
  ret void
}
