; A loop of one block has one branch.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK-NOT: s_branch
; CHECK: s_cbranch
; CHECK-NOT: s_{{c?}}branch

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  store volatile i32 %i, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %goes_on = icmp ult i32 %next, %n
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}
