; Two numbers go into the upper half of a word, and come back from its bytes.
; RUN: gcn run --mcpu gfx942 --global 1 --local 1 f32:1.5 f32:-3 f32[3]:0
; RUN: gcn run --mcpu gfx950 --global 1 --local 1 f32:1.5 f32:-3 f32[3]:0
; RUN: gcn run --mcpu gfx1201 --global 1 --local 1 f32:1.5 f32:-3 f32[3]:0
; CHECK: :1.5,-3{{(\.0)?}},0.5

define amdgpu_kernel void @k(float %a, float %b, ptr addrspace(1) %out) {
  %word = call i32 @llvm.amdgcn.cvt.pk.fp8.f32(float %a, float %b, i32 0, i1 true)
  %again = call i32 @llvm.amdgcn.cvt.sr.fp8.f32(float 0.5, i32 0, i32 %word, i32 1)
  %pair = call <2 x float> @llvm.amdgcn.cvt.pk.f32.fp8(i32 %again, i1 true)
  %byte = call float @llvm.amdgcn.cvt.f32.fp8(i32 %again, i32 1)
  store <2 x float> %pair, ptr addrspace(1) %out
  %last = getelementptr float, ptr addrspace(1) %out, i32 2
  store float %byte, ptr addrspace(1) %last
  ret void
}
