; gfx908 has matrix sums only in AGPRs. Each element is 1 + 4 * 2 * 3.
; RUN: gcn run --mcpu gfx908 --global 64 --local 64 --pedantic f32:2 f32:3 f32[4]:1
; RUN: gcn run --mcpu gfx9-4-generic --on gfx950 --global 64 --local 64 --pedantic f32:2 f32:3 f32[4]:1
; CHECK: :25,25,25,25

define amdgpu_kernel void @k(float %a, float %b, ptr addrspace(1) %sums) {
  %old = load <4 x float>, ptr addrspace(1) %sums
  %new = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %b, <4 x float> %old, i32 0, i32 0, i32 0)
  store <4 x float> %new, ptr addrspace(1) %sums
  ret void
}
