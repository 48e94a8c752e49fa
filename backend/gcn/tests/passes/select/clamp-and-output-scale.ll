; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: v_add_f32_e64 v0, v0, v1 clamp
; CHECK: v_add_f32_e64 v0, v0, v1 mul:4
; CHECK: in_ieee_mode:
; CHECK-NOT: mul:4
; CHECK: v_mul_f32

define float @clamped(float %a, float %b) {
  %sum = fadd float %a, %b
  %floored = call float @llvm.maxnum.f32(float %sum, float 0.0)
  %r = call float @llvm.minnum.f32(float %floored, float 1.0)
  ret float %r
}

define float @scaled(float %a, float %b) "amdgpu-ieee"="false" "denormal-fp-math-f32"="preserve-sign" {
  %sum = fadd float %a, %b
  %r = fmul nsz float %sum, 4.0
  ret float %r
}

define float @in_ieee_mode(float %a, float %b) "denormal-fp-math-f32"="preserve-sign" {
  %sum = fadd float %a, %b
  %r = fmul nsz float %sum, 4.0
  ret float %r
}
