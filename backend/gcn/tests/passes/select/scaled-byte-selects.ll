; Narrowing divides by its scale and widening multiplies by its own.
; RUN: gcn run --mcpu gfx950 --global 1 --local 1 f32:6 f32:-12 f32[2]:0
; CHECK: :0.75,-1.5

define amdgpu_kernel void @k(float %a, float %b, ptr addrspace(1) %out) {
  %word = call i32 @llvm.amdgcn.cvt.scalef32.pk.fp4.f32(i32 0, float %a, float %b, float 4.0, i32 2)
  %pair = call <2 x float> @llvm.amdgcn.cvt.scalef32.pk.f32.fp4(i32 %word, float 0.5, i32 2)
  store <2 x float> %pair, ptr addrspace(1) %out
  ret void
}
