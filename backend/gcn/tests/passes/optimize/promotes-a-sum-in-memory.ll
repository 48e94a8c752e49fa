; What a loop reads and writes at one address stays in a register until it ends.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK: G_LOAD
; CHECK: PHI
; CHECK-NOT: {{G_LOAD|G_STORE}}
; CHECK: G_BRANCH
; CHECK: G_STORE

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %goes_on = icmp slt i32 %i, %n
  br i1 %goes_on, label %body, label %done
body:
  %x = load i32, ptr addrspace(1) %out
  %y = xor i32 %x, %i
  store i32 %y, ptr addrspace(1) %out
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}
