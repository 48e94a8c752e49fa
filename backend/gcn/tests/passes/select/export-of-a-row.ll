; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: s_mov_b32 m0, s0
; CHECK: exp pos0 v0, off, off, off done row_en

define amdgpu_vs void @main(i32 inreg %row, float %x) {
  call void @llvm.amdgcn.exp.row.f32(i32 12, i32 1, float %x, float poison, float poison, float poison, i1 true, i32 %row)
  ret void
}
