; RUN: not gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: unsupported: an operand of inline assembly in memory

define void @k(ptr %p) {
  call void asm "", "=*m"(ptr elementtype(i32) %p)
  ret void
}
