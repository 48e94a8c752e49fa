; The first load is promised not to touch what the copy writes.
; RUN: gcn compile --mcpu gfx950 --filetype asm -o -
; CHECK: global_load_lds_dword
; CHECK-NOT: vmcnt
; CHECK: ds_read_b32
; CHECK: vmcnt(0)
; CHECK: ds_read_b32

define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr addrspace(3) %to, ptr addrspace(3) %other) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %p, ptr addrspace(3) %to, i32 4, i32 0, i32 0), !alias.scope !0
  %a = load volatile i32, ptr addrspace(3) %other, !noalias !0
  %b = load volatile i32, ptr addrspace(3) %to
  ret void
}

!0 = !{!1}
!1 = !{!"amdg.AsyncCopies", !2}
!2 = !{!"amdg.AsyncOps"}
