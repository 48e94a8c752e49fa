; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: v_bfe_i32 v0, v0, 3, 5

define i32 @f(i32 %x) {
  %down = lshr i32 %x, 3
  %up = shl i32 %down, 27
  %r = ashr i32 %up, 27
  ret i32 %r
}
