; Each element is 1 - 32 * 2 * 3 + 32 * 4 * 3. The first product is spelled as in LLVM 22, and the second as later.
; RUN: gcn run --mcpu gfx1250 --global 32 --local 32 f32[8]:1
; CHECK: :193,193,193,193,193,193,193,193

define amdgpu_kernel void @k(ptr addrspace(1) %sums) {
  %old = load <8 x float>, ptr addrspace(1) %sums
  %less = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x32.f16(i1 true, <16 x half> splat (half 2.0), i1 false,
      <16 x half> splat (half 3.0), i16 0, <8 x float> %old, i1 false, i1 false)
  %more = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x32.bf16(<16 x bfloat> splat (bfloat 4.0),
      <16 x bfloat> splat (bfloat 3.0), i16 0, <8 x float> %less, i1 false, i1 false)
  store <8 x float> %more, ptr addrspace(1) %sums
  ret void
}
