; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK: s_set_gpr_idx_on m0, gpr_idx(DST)
; CHECK: v_mov_b32
; CHECK: s_set_gpr_idx_off

define void @k(<16 x i32> %v, i32 inreg %i, ptr addrspace(1) %out) {
  %w = insertelement <16 x i32> %v, i32 5, i32 %i
  store volatile <16 x i32> %w, ptr addrspace(1) %out
  ret void
}
