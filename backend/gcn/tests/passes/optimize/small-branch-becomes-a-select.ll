; Both arms are cheap, so both run.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK-NOT: G_BRANCH
; CHECK: G_SELECT
; CHECK-NOT: G_BRANCH

define i32 @f(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %else
then:
  %a = add i32 %x, 3
  br label %join
else:
  %b = xor i32 %x, 5
  br label %join
join:
  %y = phi i32 [ %a, %then ], [ %b, %else ]
  ret i32 %y
}
