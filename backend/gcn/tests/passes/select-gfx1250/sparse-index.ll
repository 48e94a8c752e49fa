; The manual gives `index_key` no meaning here, so the upper word of an index is moved down, with zeros above it.
; RUN: gcn compile --mcpu gfx1250 --filetype asm -o -
; CHECK: v_swmmac_f32_16x16x128_fp8_fp8 v[{{.*}}], v[0:7], v[8:23], v[{{.*}}]
; CHECK-NOT: index_key

define <8 x float> @f(<8 x i32> %a, <16 x i32> %b, i64 %both) {
  %index = lshr i64 %both, 32
  %d = call <8 x float> @llvm.amdgcn.swmmac.f32.16x16x128.fp8.fp8.v8f32.v8i32.v16i32.i64(
      <8 x i32> %a, <16 x i32> %b, <8 x float> zeroinitializer, i64 %index, i1 false, i1 false)
  ret <8 x float> %d
}
