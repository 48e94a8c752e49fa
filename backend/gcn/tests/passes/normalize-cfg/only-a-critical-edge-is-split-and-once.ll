; The three blocks become four. Bank selection then finds a block on every edge that may need a repair.
; RUN: gcn compile --mcpu gfx1100 --stop-after normalize-cfg
; RUN: gcn compile --mcpu gfx1100 --stop-after select-banks
; CHECK: bb.3:
; CHECK-NEXT: PHI
; CHECK-NOT: bb.4

define i32 @f(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %square = mul i32 %x, %x
  br label %join
join:
  %r = phi i32 [1, %entry], [%square, %then]
  ret i32 %r
}
