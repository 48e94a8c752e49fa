; RUN: gcn compile --filetype asm -o - --mcpu gfx900
; RUN: gcn compile --filetype asm -o - --mcpu gfx1100
; CHECK-NOT: s_swappc
; CHECK-NOT: s32
; CHECK: s_setpc_b64 s[28:29]

declare hidden i32 @other(i32)

define i32 @f(i32 %a) {
  %result = tail call i32 @other(i32 %a)
  ret i32 %result
}
