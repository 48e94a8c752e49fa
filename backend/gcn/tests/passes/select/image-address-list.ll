; Registers that are not neighbours are listed. What the list has no room for is a tuple at its end.
; RUN: gcn compile --filetype asm -o - --mcpu gfx1100
; CHECK: image_sample_d_g16 v{{\d+}}, [v{{\d+}}, v{{\d+}}, v{{\d+}}, v{{\d+}}, v[{{\d+:\d+}}]]

define float @f(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %z, float %y, float %x, half %a, half %b) {
  %texel = call float @llvm.amdgcn.image.sample.d.3d.f32.f16.f32(i32 1, half %a, half %b, half %a, half %b, half %a, half %b, float %x, float %y, float %z, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %texel
}
