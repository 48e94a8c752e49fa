; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK-NOT: v_mov_b32
; CHECK: v_add_u32_dpp v0, v0, v0 row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1

define i32 @f(i32 %x) {
  %left = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %x, i32 273, i32 15, i32 15, i1 false)
  %r = add i32 %x, %left
  ret i32 %r
}
