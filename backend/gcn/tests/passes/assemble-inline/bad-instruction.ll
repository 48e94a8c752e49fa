; RUN: not gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: in inline assembly
; CHECK: v_frobnicate v0

define void @k() {
  call void asm "v_frobnicate v0", ""()
  ret void
}
