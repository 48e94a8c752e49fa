; RUN: gcn run --mcpu gfx942 --global 1 --local 1 f32:-7.5 i32:2 i32[2]:0
; RUN: gcn run --mcpu gfx1100 --global 1 --local 1 f32:-7.5 i32:2 i32[2]:0
; CHECK: :-1,2147483647

define amdgpu_kernel void @k(float %x, i32 %n, ptr addrspace(1) %out) {
  %parts = call {float, float} @llvm.modf.f32(float %x)
  %fraction = extractvalue {float, float} %parts, 0
  %larger = call float @llvm.maximumnum.f32(float %fraction, float 0x7FF8000000000000)
  %rounded = call i32 @llvm.lround.i32.f32(float %larger)
  %limited = call i32 @llvm.sshl.sat.i32(i32 %n, i32 30)
  %a = insertelement <2 x i32> poison, i32 %rounded, i32 0
  %b = insertelement <2 x i32> %a, i32 %limited, i32 1
  store <2 x i32> %b, ptr addrspace(1) %out
  ret void
}
