; A short loop of constant length becomes straight code.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK-NOT: PHI
; CHECK: G_STORE {{.*}}i32 0
; CHECK: G_STORE {{.*}}i32 1
; CHECK: G_STORE {{.*}}i32 2
; CHECK-NOT: {{G_STORE|G_BRANCH}}

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %goes_on = icmp slt i32 %i, 3
  br i1 %goes_on, label %body, label %done
body:
  store volatile i32 %i, ptr addrspace(1) %out
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}
