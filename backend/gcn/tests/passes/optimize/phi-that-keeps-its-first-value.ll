; The index into a ring of one buffer is always zero.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK-NOT: G_SELECT
; CHECK: G_STORE {{.*}}i32 0

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %slot = phi i32 [ 0, %entry ], [ %next_slot, %body ]
  %goes_on = icmp slt i32 %i, %n
  br i1 %goes_on, label %body, label %done
body:
  store volatile i32 %slot, ptr addrspace(1) %out
  %step = add i32 %slot, 1
  %fits = icmp slt i32 %step, 1
  %next_slot = select i1 %fits, i32 %step, i32 0
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}
