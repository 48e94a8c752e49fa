; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: v_alignbit_b32 v0, v0, v1, 31
; CHECK: v_writelane_b32 v0, s

define i32 @f(i32 %x, i32 %y) {
  %funnel = call i32 @llvm.fshr.i32(i32 %x, i32 %y, i32 2147483647)
  %written = call i32 @llvm.amdgcn.writelane.i32(i32 123456, i32 3, i32 %funnel)
  ret i32 %written
}
