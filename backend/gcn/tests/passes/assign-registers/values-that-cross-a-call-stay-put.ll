; Nothing is saved or restored within the loop.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: s_swappc_b64
; CHECK-NOT: _mov_b
; CHECK: s_cbranch_scc

declare void @callee() "amdgpu-no-dispatch-ptr"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @callee()
  %next = add i32 %i, 1
  %goes_on = icmp ult i32 %next, %count
  br i1 %goes_on, label %loop, label %done
done:
  store i32 %next, ptr addrspace(1) %out
  ret void
}
