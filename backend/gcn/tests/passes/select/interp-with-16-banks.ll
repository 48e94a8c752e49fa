; The result of the first step is apart from its weight, and that of halves takes P0 from a VGPR.
; RUN: gcn compile --mcpu gfx810 --filetype asm -o -
; CHECK: v_interp_p1_f32_e32 v1, v0, attr2.y
; CHECK: v_interp_mov_f32_e32 v1, p0, attr2.y
; CHECK: v_interp_p1lv_f16 v{{\d+}}, v0, attr2.y, v1 high

define amdgpu_ps float @words(i32 inreg %primitives, float %i) {
  %first = call float @llvm.amdgcn.interp.p1(float %i, i32 1, i32 2, i32 %primitives)
  ret float %first
}

define amdgpu_ps float @halves(i32 inreg %primitives, float %i) {
  %first = call float @llvm.amdgcn.interp.p1.f16(float %i, i32 1, i32 2, i1 true, i32 %primitives)
  ret float %first
}
