; A cooperative atomic is one access, with the waits and the cache operations of its ordering.
; RUN: gcn compile --mcpu gfx1250 --filetype asm -o -
; CHECK: global_load_b128 {{.*}} scope:SCOPE_DEV
; CHECK: global_inv scope:SCOPE_DEV
; CHECK: global_wb scope:SCOPE_SYS
; CHECK: flat_store_b128 {{.*}} scope:SCOPE_SYS

define amdgpu_kernel void @k(ptr addrspace(1) %from, ptr %to) {
  %words = call <4 x i32> @llvm.amdgcn.cooperative.atomic.load.8x16B.p1(ptr addrspace(1) %from, i32 2, metadata !0)
  call void @llvm.amdgcn.cooperative.atomic.store.8x16B.p0(ptr %to, <4 x i32> %words, i32 3, metadata !1)
  ret void
}

!0 = !{!"agent"}
!1 = !{!""}
