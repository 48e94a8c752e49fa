; The constant bus has room for one, and M0 does not count.
; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK: s_mov_b32 m0, s
; CHECK: v_writelane_b32 v0, s{{\d+}}, m0

define i32 @f(i32 %old, i32 inreg %value, i32 inreg %lane) {
  %r = call i32 @llvm.amdgcn.writelane.i32(i32 %value, i32 %lane, i32 %old)
  ret i32 %r
}
