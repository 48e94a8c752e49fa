; RUN: gcn run %everywhere --global 4 --local 4 f32[]:nan,-3,0.25,7
; CHECK: :0,0,0.75,1{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %data, i32 %lane
  %x = load float, ptr addrspace(1) %at
  %sum = fadd float %x, 0.5
  %floored = call float @llvm.maxnum.f32(float %sum, float 0.0)
  %r = call float @llvm.minnum.f32(float %floored, float 1.0)
  store float %r, ptr addrspace(1) %at
  ret void
}
