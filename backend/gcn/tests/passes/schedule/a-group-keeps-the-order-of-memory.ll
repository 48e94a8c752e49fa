; The groups ask for the load before the store that it reads.
; RUN: gcn run --mcpu gfx942 --global 1 --local 1 i32[2]:5 i32:0 i32:7
; CHECK: :7,8

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %index, i32 %value) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %value, ptr addrspace(1) %own
  %other = getelementptr i32, ptr addrspace(1) %own, i32 %index
  %read = load i32, ptr addrspace(1) %other
  %next = add i32 %read, 1
  %second = getelementptr i32, ptr addrspace(1) %own, i32 1
  store i32 %next, ptr addrspace(1) %second
  call void @llvm.amdgcn.sched.group.barrier(i32 32, i32 1, i32 0)
  call void @llvm.amdgcn.sched.group.barrier(i32 64, i32 2, i32 0)
  ret void
}
