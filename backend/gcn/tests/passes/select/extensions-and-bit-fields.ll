; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: s_sext_i32_i8
; CHECK: v_bfe_u32 v{{\d+}}, v0, 3, 5

define void @k(i32 inreg %s, i32 %v, ptr addrspace(1) %out) {
  %byte = trunc i32 %s to i8
  %signed = sext i8 %byte to i32
  %shifted = lshr i32 %v, 3
  %field = and i32 %shifted, 31
  store volatile i32 %signed, ptr addrspace(1) %out
  store volatile i32 %field, ptr addrspace(1) %out
  ret void
}
