; A scalar base goes with a given cache policy, with M0, with an offset that must stay apart, and with flat addresses.
; RUN: gcn compile --mcpu gfx1250 --filetype asm -o -
; CHECK: global_load_monitor_b32 v{{[0-9]+}}, v{{[0-9]+}}, s[{{.*}}] offset:16 th:TH_LOAD_NT scope:SCOPE_DEV
; CHECK: m0
; CHECK: cluster_load_b32 v{{[0-9]+}}, v{{[0-9]+}}, s[{{.*}}] offset:16
; CHECK: global_load_async_to_lds_b32 v{{[0-9]+}}, v{{[0-9]+}}, s[{{.*}}] offset:8
; CHECK: flat_store_b32 v{{[0-9]+}}, v{{[0-9]+}}, s[{{.*}}]

define amdgpu_kernel void @k(ptr addrspace(1) %base, ptr addrspace(3) %local, ptr %flat, i32 %receivers) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %base, i32 %id
  %further = getelementptr i8, ptr addrspace(1) %at, i64 16
  %watched = call i32 @llvm.amdgcn.global.load.monitor.b32.i32(ptr addrspace(1) %further, i32 17)
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %shared = call i32 @llvm.amdgcn.cluster.load.b32.i32(ptr addrspace(1) %further, i32 0, i32 %receivers)
  call void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1) %at, ptr addrspace(3) %local, i32 8, i32 0)
  %sum = add i32 %watched, %shared
  %to = getelementptr i32, ptr %flat, i32 %id
  store i32 %sum, ptr %to
  ret void
}
