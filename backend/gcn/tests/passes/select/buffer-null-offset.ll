; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: buffer_store_b32 v0, v0, s[0:3], null offen

define void @k(<4 x i32> inreg %buffer, i32 %i) {
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 %i, <4 x i32> %buffer, i32 %i, i32 0, i32 0)
  ret void
}
