; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK: G_FSHR %0, %0, i32 19
; CHECK: (i32) = {{.*}}G_SHL
; CHECK-NEXT: G_ZEXT

define i32 @rotation(i32 %x) {
  %up = shl i32 %x, 13
  %down = lshr i32 %x, 19
  %r = add i32 %up, %down
  ret i32 %r
}

define i64 @index(i32 %x) {
  %small = lshr i32 %x, 8
  %wide = zext i32 %small to i64
  %r = shl i64 %wide, 2
  ret i64 %r
}
