; Without a divergent branch nothing touches exec.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK-NOT: exec
; CHECK: s_cbranch_scc
; CHECK-NOT: exec

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %condition = icmp ult i32 %n, 9
  br i1 %condition, label %then, label %else
then:
  store volatile i32 1, ptr addrspace(1) %out
  br label %done
else:
  store volatile i16 2, ptr addrspace(1) %out
  br label %done
done:
  store volatile i8 3, ptr addrspace(1) %out
  ret void
}
