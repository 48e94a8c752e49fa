; The more local the data, the nearer the cache. The LDS and instructions are not prefetched.
; RUN: gcn compile --mcpu gfx1250 --filetype asm -o -
; CHECK: global_prefetch_b8 v[0:1], off scope:SCOPE_SYS
; CHECK: global_prefetch_b8 v[0:1], off offset:64 scope:SCOPE_DEV
; CHECK: flat_prefetch_b8 v[2:3] scope:SCOPE_SE
; CHECK-NOT: prefetch_b8

define void @f(ptr addrspace(1) %global, ptr %flat, ptr addrspace(3) %local) {
  %further = getelementptr i8, ptr addrspace(1) %global, i64 64
  call void @llvm.prefetch.p1(ptr addrspace(1) %global, i32 0, i32 0, i32 1)
  call void @llvm.prefetch.p1(ptr addrspace(1) %further, i32 1, i32 1, i32 1)
  call void @llvm.prefetch.p0(ptr %flat, i32 0, i32 3, i32 1)
  call void @llvm.prefetch.p0(ptr %flat, i32 0, i32 3, i32 0)
  call void @llvm.prefetch.p3(ptr addrspace(3) %local, i32 0, i32 3, i32 1)
  ret void
}
