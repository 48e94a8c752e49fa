; Halves and signs are modifiers, and the first reader waits for the load by itself.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: lds_param_load v{{[0-9]+}}, attr0.y
; CHECK-NOT: expcnt
; CHECK: v_interp_p10_f16_f32 v{{[0-9]+}}, v{{[0-9]+}}.h, -v0, v{{[0-9]+}}.h wait_exp:0
; CHECK: v_interp_p2_f16_f32 v{{[0-9]+\.[lh]}}, v{{[0-9]+}}.l, v1, v{{[0-9]+}} wait_exp:7

define amdgpu_ps half @main(i32 inreg %primitives, float %i, float %j) {
  %parameters = call float @llvm.amdgcn.lds.param.load(i32 1, i32 0, i32 %primitives)
  %weight = fneg float %i
  %first = call float @llvm.amdgcn.interp.inreg.p10.f16(float %parameters, float %weight, float %parameters, i1 true)
  %whole = call half @llvm.amdgcn.interp.inreg.p2.f16(float %parameters, float %j, float %first, i1 false)
  ret half %whole
}
