; RUN: gcn compile --mcpu gfx906 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: v_fma_mix_f32 v{{\d+}}, -v0, v1, v2 op_sel:[1,0,0] op_sel_hi:[1,0,0]

define void @k(<2 x half> %pair, float %b, float %c, ptr addrspace(1) %out) {
  %high = extractelement <2 x half> %pair, i32 1
  %negated = fneg half %high
  %wide = fpext half %negated to float
  %r = call float @llvm.fma.f32(float %wide, float %b, float %c)
  store volatile float %r, ptr addrspace(1) %out
  ret void
}
