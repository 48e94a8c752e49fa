; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: _and_b32{{(_e32)?}} v{{\d+}}, -16, v0
; CHECK-NOT: and_b32

define void @k(ptr addrspace(1) %p, ptr addrspace(1) %out) {
  %masked = call ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1) %p, i64 -16)
  store volatile ptr addrspace(1) %masked, ptr addrspace(1) %out
  ret void
}
