; Each remark gives its cause.
; RUN: gcn explain --mcpu gfx1100 -O3
; CHECK: the alloca is not promoted: its address is passed to a call
; CHECK: @elsewhere is not inlined: it is defined elsewhere
; CHECK: the loop is not unrolled fully: its number of turns is not a constant

declare void @elsewhere(ptr addrspace(5))

define amdgpu_kernel void @k(i32 %n) {
entry:
  %word = alloca i32, addrspace(5)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @elsewhere(ptr addrspace(5) %word)
  %next = add i32 %i, 1
  %goes_on = icmp ult i32 %next, %n
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}
