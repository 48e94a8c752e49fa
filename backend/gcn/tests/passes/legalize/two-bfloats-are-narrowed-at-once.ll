; RUN: gcn compile --mcpu gfx950 --filetype asm -o -
; CHECK: v_cvt_pk_bf16_f32 v{{\d+}}, v0, v1
; CHECK-NOT: v_cvt_pk

define <2 x float> @f(<2 x float> %x) {
  %narrow = fptrunc <2 x float> %x to <2 x bfloat>
  %wide = fpext <2 x bfloat> %narrow to <2 x float>
  ret <2 x float> %wide
}
