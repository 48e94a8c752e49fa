; RUN: gcn compile --mcpu gfx1030 --filetype asm -o -
; CHECK: s_mov_b32 s{{[0-9]+}}, exec_lo
; CHECK-NEXT: s_wqm_b32 exec_lo, exec_lo
; CHECK-NEXT: v_add_f32_e32 v{{[0-9]+}}, v0, v1
; CHECK: s_mov_b32 exec_lo, s

define amdgpu_ps float @main(float %x, float %y) "amdgpu-ps-wqm-outputs" {
  %sum = fadd float %x, %y
  ret float %sum
}
