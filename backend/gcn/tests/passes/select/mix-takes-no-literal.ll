; A single-precision literal keeps the conversion apart.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: v_cvt_f32_f16
; CHECK-NOT: v_fma_mix

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %half = load volatile half, ptr addrspace(1) %out
  %wide = fpext half %half to float
  %sum = call float @llvm.fma.f32(float %wide, float %wide, float 8192.0)
  store float %sum, ptr addrspace(1) %out
  ret void
}
