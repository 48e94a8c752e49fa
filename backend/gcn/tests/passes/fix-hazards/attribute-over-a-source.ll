; The store may not have read the VGPR that the attribute goes to.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: ds_store_b32
; CHECK-NOT: {{\tv_}}
; CHECK: s_waitcnt_depctr {{.*vm_vsrc|0xffe3}}
; CHECK-NEXT: lds_param_load

define amdgpu_ps float @main(i32 inreg %primitives, ptr addrspace(3) %place, float %x) {
  store volatile float %x, ptr addrspace(3) %place
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %parameters = call float @llvm.amdgcn.lds.param.load(i32 0, i32 0, i32 %primitives)
  ret float %parameters
}
