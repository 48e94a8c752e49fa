; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK-NOT: G_UDIV
; CHECK: G_LSHR
; CHECK-NOT: G_UDIV

define i32 @f(i32 %x, i1 %c, i1 %d) {
  %inner = select i1 %c, i32 64, i32 16
  %divisor = select i1 %d, i32 %inner, i32 1
  %q = udiv i32 %x, %divisor
  ret i32 %q
}
