; E5M3 has no sign, and reaches 114688. 1.0 is 0x78.
; RUN: gcn run --mcpu gfx1250 --global 1 --local 1 f32[]:-1,114688 u32[2]:0
; CHECK: :1,114688
; CHECK: :4269277191,2013265927

define amdgpu_kernel void @k(ptr addrspace(1) %numbers, ptr addrspace(1) %bits) {
  %pair = load <2 x float>, ptr addrspace(1) %numbers
  %a = extractelement <2 x float> %pair, i32 0
  %b = extractelement <2 x float> %pair, i32 1
  %packed = call i32 @llvm.amdgcn.cvt.pk.fp8.f32.e5m3(float %a, float %b, i32 7, i1 true)
  %random = call i32 @llvm.amdgcn.cvt.sr.fp8.f32.e5m3(float %a, i32 -1, i32 7, i32 3)
  %first = call float @llvm.amdgcn.cvt.f32.fp8.e5m3(i32 %packed, i32 2)
  %second = call float @llvm.amdgcn.cvt.f32.fp8.e5m3(i32 %packed, i32 3)
  %next_number = getelementptr float, ptr addrspace(1) %numbers, i32 1
  %next_bits = getelementptr i32, ptr addrspace(1) %bits, i32 1
  store float %first, ptr addrspace(1) %numbers
  store float %second, ptr addrspace(1) %next_number
  store i32 %packed, ptr addrspace(1) %bits
  store i32 %random, ptr addrspace(1) %next_bits
  ret void
}
