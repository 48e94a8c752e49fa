; RUN: gcn compile --mcpu gfx906 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: v_dot2_f32_f16 v0, v0, v1, v2 neg_lo:[1,0,0] neg_hi:[1,0,0]

define float @f(<2 x half> %a, <2 x half> %b, float %c) {
  %minus = fneg <2 x half> %a
  %r = call float @llvm.amdgcn.fdot2(<2 x half> %minus, <2 x half> %b, float %c, i1 false)
  ret float %r
}
