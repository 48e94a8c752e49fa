; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: v_fma_mix_f32 v0, 1.0, v0, v1 op_sel_hi:[0,1,0]
; CHECK: v_fma_mix_f32 v0, -1.0, v1, v0 op_sel_hi:[0,0,1]
; CHECK: v_fma_mixlo_f16 v{{\d+}}, v0, v1, neg(0)

define float @sum(half %a, float %b) {
  %wide = fpext half %a to float
  %r = fadd float %wide, %b
  ret float %r
}

define float @difference(half %a, float %b) {
  %wide = fpext half %a to float
  %r = fsub float %wide, %b
  ret float %r
}

define half @product(float %a, float %b) {
  %wide = fmul float %a, %b
  %r = fptrunc float %wide to half
  ret half %r
}
