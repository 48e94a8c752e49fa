; An input that is not read has no VGPRs, unless the driver has placed it. Some weights are always there.
; RUN: gcn compile --mcpu gfx1030 --filetype asm -o -
; CHECK: .amd_amdgpu_isa "amdgcn-unknown-unknown--gfx1030"
; CHECK: skips:
; CHECK-NEXT: v_mov_b32_e32 v0, v2
; CHECK: position:
; CHECK-NEXT: v_mov_b32_e32 v0, v2
; CHECK: 0x4 ; SPI_PS_INPUT_ENA
; CHECK-NEXT: 0x6 ; SPI_PS_INPUT_ADDR
; CHECK: 0x101 ; SPI_PS_INPUT_ENA
; CHECK-NEXT: 0x101 ; SPI_PS_INPUT_ADDR

define amdgpu_ps float @skips(<2 x float> %a, <2 x float> %b, <2 x float> %c) "InitialPSInputAddr"="2" {
  %i = extractelement <2 x float> %c, i32 0
  ret float %i
}

define amdgpu_ps float @position(<2 x float> %a, <2 x float> %b, <2 x float> %c, <3 x float> %d, <2 x float> %e, <2 x float> %f, <2 x float> %g, float %h, float %x) {
  ret float %x
}
