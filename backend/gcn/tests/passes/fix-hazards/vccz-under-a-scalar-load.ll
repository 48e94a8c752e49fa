; On gfx7 a scalar load may spoil VCCZ until it has finished.
; RUN: gcn compile --mcpu gfx700 --filetype asm -o -
; CHECK: s_load_dword s8
; CHECK: s_waitcnt lgkmcnt(0)
; CHECK-NEXT: s_mov_b64 vcc, vcc
; CHECK-NEXT: s_cbranch_vccz

define amdgpu_kernel void @k() {
  call void asm sideeffect "s_load_dword s8, s[4:5], 0\0As_mov_b64 vcc, 0\0As_cbranch_vccz 1f\0As_nop 1\0A1:", "~{s8},~{vcc}"()
  ret void
}
