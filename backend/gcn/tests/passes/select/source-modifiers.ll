; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: v_fma_f32 v{{\d+}}, -|v0|, v1, v2

define void @k(float %a, float %b, float %c, ptr addrspace(1) %out) {
  %magnitude = call float @llvm.fabs.f32(float %a)
  %negated = fneg float %magnitude
  %r = call float @llvm.fma.f32(float %negated, float %b, float %c)
  store volatile float %r, ptr addrspace(1) %out
  ret void
}
