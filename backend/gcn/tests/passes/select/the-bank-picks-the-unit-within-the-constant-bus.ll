; One SGPR fits on this bus, so the other factor is copied.
; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; CHECK: s_xor_b32
; CHECK: v_mov_b32_e32 v{{\d+}}, s
; CHECK: v_fma_f32 {{v\d+, s\d+, v\d+, v\d+}}

define float @f(i32 inreg %a, i32 inreg %b, float inreg %c, float %d) {
  %bits = xor i32 %a, %b
  %x = bitcast i32 %bits to float
  %r = call float @llvm.fma.f32(float %x, float %c, float %d)
  ret float %r
}
