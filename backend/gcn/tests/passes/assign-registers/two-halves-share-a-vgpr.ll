; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: v_mul_f16_e32 v0.h, v0.l, v0.l

define half @f(float %a, half %b) {
  %x = fptrunc float %a to half
  %y = fmul half %x, %x
  %z = fadd half %x, %y
  %r = fmul half %z, %y
  %s = fmul half %r, %b
  ret half %s
}
