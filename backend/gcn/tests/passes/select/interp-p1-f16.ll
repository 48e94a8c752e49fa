; It rounds towards zero, and reads its weight from a VGPR.
; RUN: gcn compile --mcpu gfx803 --filetype asm -o -
; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1030 --filetype asm -o -
; CHECK: s_setreg{{.*}}hwreg(HW_REG_MODE, 2, 2)
; CHECK: v_interp_p1ll_f16 v{{[0-9]+}}, v{{[0-9]+}}, attr2.y high
; CHECK: s_setreg{{.*}}hwreg(HW_REG_MODE, 2, 2)

define amdgpu_ps float @main(i32 inreg %primitives, float inreg %i) {
  %first = call float @llvm.amdgcn.interp.p1.f16(float %i, i32 1, i32 2, i1 true, i32 %primitives)
  ret float %first
}
