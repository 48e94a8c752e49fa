; RUN: gcn compile --mcpu gfx700 --filetype asm -o -
; RUN: gcn compile --mcpu gfx803 --filetype asm -o -
; CHECK: s_mov_b64 s[0:1], s[6:7]
; CHECK: s_trap 2

define void @f() {
  call void @llvm.trap()
  unreachable
}
