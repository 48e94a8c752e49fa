; The rules apply to what other rules have made, whichever operand fits.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK-NOT: G_{{XOR|OR|MUL|UDIV}}
; CHECK: G_AND
; CHECK: G_RETURN

define i32 @f(i32 %x, i32 %y) {
  %zero = xor i32 %x, %x
  %same = add i32 %y, %zero
  %low = and i32 %x, 63
  %both = or i32 %low, %same
  %high = and i32 %both, 192
  ret i32 %high
}
