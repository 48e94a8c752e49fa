; Inline assembly reaches a named VGPR beyond v255 by setting the high bits itself.
; RUN: gcn run --mcpu gfx1250 --global 4 --local 4 i32[4]:0
; CHECK: :7,8,9,10

define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="4,4" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %sum = call i32 asm "s_set_vgpr_msb 0xc4\0Av_add_nc_u32 v255, 7, v1\0As_set_vgpr_msb 0", "={v1023},{v257}"(i32 %id)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %at
  ret void
}
