; RUN: gcn compile --mcpu gfx1201 --mattr +wavefrontsize64 --filetype asm -o -
; CHECK: v_wmma_f32_16x16x16_f16 v[{{\d+:\d+}}], v[0:1], v[2:3], v[4:7] neg_lo:[0,0,1]
; CHECK: v_swmmac_f32_16x16x32_f16

define <4 x float> @dense(<4 x half> %a, <4 x half> %b, <4 x float> %c) {
  %negated = fneg <4 x float> %c
  %r = call <4 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v4f32.v4f16(<4 x half> %a, <4 x half> %b, <4 x float> %negated)
  ret <4 x float> %r
}

define <4 x float> @sparse(<4 x half> %a, <8 x half> %b, <4 x float> %c, i8 %index) {
  %r = call <4 x float> @llvm.amdgcn.swmmac.f32.16x16x32.f16.v4f32.v4f16.v8f16.i8(<4 x half> %a, <8 x half> %b, <4 x float> %c, i8 %index)
  ret <4 x float> %r
}
