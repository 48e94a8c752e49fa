; RUN: not gcn compile --mcpu gfx942 -o -
; CHECK: unsupported: `llvm.amdgcn.image.load`{{.*}} for gfx942

define float @f(<8 x i32> inreg %image, i32 %x) {
  %texel = call float @llvm.amdgcn.image.load.1d.f32.i32(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret float %texel
}
