; Each workgroup reads what the other of its cluster wrote before the barrier. The clusters lie along Y.
; RUN: gcn run --mcpu gfx1250 --global 128,2 --local 64,1 i32[4]:0 i32[4]:0
; CHECK: :10,11,12,13
; CHECK: :12,13,10,11

define amdgpu_kernel void @k(ptr addrspace(1) %written, ptr addrspace(1) %seen) "amdgpu-cluster-dims"="1,2,1" {
  %x = call i32 @llvm.amdgcn.workgroup.id.x()
  %y = call i32 @llvm.amdgcn.workgroup.id.y()
  %row = shl i32 %y, 1
  %own = add i32 %row, %x
  %word = add i32 %own, 10
  %to = getelementptr i32, ptr addrspace(1) %written, i32 %own
  store i32 %word, ptr addrspace(1) %to
  fence syncscope("cluster") release
  call void @llvm.amdgcn.s.cluster.barrier()
  fence syncscope("cluster") acquire
  %other = xor i32 %own, 2
  %from = getelementptr i32, ptr addrspace(1) %written, i32 %other
  %theirs = load i32, ptr addrspace(1) %from
  %result = getelementptr i32, ptr addrspace(1) %seen, i32 %own
  store i32 %theirs, ptr addrspace(1) %result
  ret void
}
