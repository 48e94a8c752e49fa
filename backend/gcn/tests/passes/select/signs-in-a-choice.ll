; A choice among floats applies their signs itself.
; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; CHECK: v_cndmask_b32_e64 v0, -v1, |v0|

define float @f(float %x, float %y, i32 %n) {
  %magnitude = call float @llvm.fabs.f32(float %x)
  %negated = fneg float %y
  %is_zero = icmp eq i32 %n, 0
  %chosen = select i1 %is_zero, float %magnitude, float %negated
  ret float %chosen
}
