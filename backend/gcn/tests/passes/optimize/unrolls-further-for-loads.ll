; These two cost the same, but only unrolling the first lets loads share a wait.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK: @loads
; CHECK-NOT: G_BRANCH
; CHECK: @stores
; CHECK: G_BRANCH

define amdgpu_kernel void @loads(ptr addrspace(1) %in) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = load volatile i32, ptr addrspace(1) %in
  %next = add nsw i32 %i, 1
  %goes_on = icmp slt i32 %next, 400
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}

define amdgpu_kernel void @stores(ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr addrspace(1) %out
  %next = add nsw i32 %i, 1
  %goes_on = icmp slt i32 %next, 400
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}
