; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK: v_pk_add_f16
; CHECK: add_f16

define <3 x half> @f(<3 x half> %x) {
  %y = call <3 x half> asm "", "=v,0"(<3 x half> %x)
  %sum = fadd <3 x half> %x, %y
  ret <3 x half> %sum
}
