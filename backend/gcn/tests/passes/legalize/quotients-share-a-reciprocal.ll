; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK: v_rcp_f64
; CHECK-NOT: v_rcp
; CHECK: s_setpc

define <2 x float> @f(<2 x float> %x, float %y) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %one = insertelement <2 x float> poison, float %y, i32 0
  %both = shufflevector <2 x float> %one, <2 x float> poison, <2 x i32> zeroinitializer
  %q = fdiv <2 x float> %x, %both
  ret <2 x float> %q
}
