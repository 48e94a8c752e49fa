; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: buffer_store_b32 v0, v0, s[0:3], null offen
; CHECK: buffer_store_b32 v0, v0, s[0:3], null offen offset:8

define void @k(<4 x i32> inreg %buffer, i32 %i) {
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 %i, <4 x i32> %buffer, i32 %i, i32 0, i32 0)
  %j = add nuw i32 %i, 8
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 %i, <4 x i32> %buffer, i32 %j, i32 poison, i32 0)
  ret void
}
