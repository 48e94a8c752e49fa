; The loop goes on while a lane is left, and the lanes that finished come back after it.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK: global_store
; CHECK: exec
; CHECK: s_cbranch_exec
; CHECK: exec
; CHECK: global_store

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  store volatile i32 %i, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %goes_on = icmp ult i32 %next, %lane
  br i1 %goes_on, label %loop, label %done
done:
  store volatile i32 1, ptr addrspace(1) %out
  ret void
}
