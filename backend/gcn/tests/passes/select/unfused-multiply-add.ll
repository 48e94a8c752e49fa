; It flushes denormals, so the function must too.
; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx906 --filetype asm -o -
; RUN: gcn compile --mcpu gfx90a --filetype asm -o -
; CHECK: v_ma{{[cd]}}_f32

define float @f(float %a, float %b, float %c) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = call float @llvm.amdgcn.fmad.ftz.f32(float %a, float %b, float %c)
  ret float %r
}
