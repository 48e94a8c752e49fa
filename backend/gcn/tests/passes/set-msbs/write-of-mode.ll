; A write of any field of MODE may change the high bits of VGPRs, and would drop a setting right behind it.
; RUN: gcn compile --mcpu gfx1250 --filetype asm -o -
; CHECK:      s_setreg_b32 hwreg(HW_REG_WAVE_MODE, 0, 4)
; CHECK-NEXT: s_nop 0
; CHECK-NEXT: s_set_vgpr_msb 0

define amdgpu_kernel void @k(i32 %mode) {
  call void @llvm.amdgcn.s.setreg(i32 6145, i32 %mode)
  ret void
}
