; 1 + 2^-30 is 1 to the nearest, and the next number upwards. The same sum in two modes is not shared.
; RUN: gcn run %everywhere --global 1 --local 1 i32[7]:0 f32:1
; CHECK: :1065353217,2,1065353216,1,15361,15360,48129{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out, float %one) strictfp {
  call void @llvm.set.rounding(i32 2)
  %up = call float @llvm.experimental.constrained.fadd.f32(float %one, float 0x3E10000000000000, metadata !"round.dynamic", metadata !"fpexcept.ignore")
  %upwards = call i32 @llvm.get.rounding()
  call void @llvm.set.rounding(i32 1)
  %near = call float @llvm.experimental.constrained.fadd.f32(float %one, float 0x3E10000000000000, metadata !"round.dynamic", metadata !"fpexcept.ignore")
  %nearest = call i32 @llvm.get.rounding()
  %minus = fneg float %up
  %h1 = call half @llvm.fptrunc.round.f16.f32(float %up, metadata !"round.upward")
  %h2 = call half @llvm.fptrunc.round.f16.f32(float %up, metadata !"round.towardzero")
  %h3 = call half @llvm.fptrunc.round.f16.f32(float %minus, metadata !"round.downward")
  store float %up, ptr addrspace(1) %out
  %p1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %upwards, ptr addrspace(1) %p1
  %p2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store float %near, ptr addrspace(1) %p2
  %p3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store i32 %nearest, ptr addrspace(1) %p3
  %p4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  store half %h1, ptr addrspace(1) %p4
  %p5 = getelementptr i32, ptr addrspace(1) %out, i64 5
  store half %h2, ptr addrspace(1) %p5
  %p6 = getelementptr i32, ptr addrspace(1) %out, i64 6
  store half %h3, ptr addrspace(1) %p6
  ret void
}
