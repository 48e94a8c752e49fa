; Unrolling the outer loop would only make copies of the inner one.
; RUN: gcn explain --mcpu gfx1100 -O3
; CHECK: it holds a loop that stays

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next_i, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %next_j, %inner ]
  store volatile i32 %i, ptr addrspace(1) %out
  %next_j = add nsw i32 %j, 1
  %inner_goes_on = icmp slt i32 %next_j, 1000
  br i1 %inner_goes_on, label %inner, label %latch
latch:
  %next_i = add nsw i32 %i, 1
  %outer_goes_on = icmp slt i32 %next_i, 4
  br i1 %outer_goes_on, label %outer, label %done
done:
  ret void
}
