; RUN: gcn compile --mcpu gfx700 --filetype asm -o -
; CHECK: v_cvt_f32_f16
; CHECK: v_mul_f32
; CHECK: v_cvt_f16_f32
; CHECK: v_cvt_f32_f16
; CHECK: v_add_f32
; CHECK: v_cvt_f16_f32

define half @f(half %a, half %b) {
  %product = fmul half %a, %b
  %sum = fadd half %product, %b
  ret half %sum
}
