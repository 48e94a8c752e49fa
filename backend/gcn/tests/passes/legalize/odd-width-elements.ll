; RUN: gcn run --mcpu gfx942 --global 1 --local 1 u8[]:1,2,3,4,5,6,7,8,9,10,11,12
; RUN: gcn run --mcpu gfx1100 --global 1 --local 1 u8[]:1,2,3,4,5,6,7,8,9,10,11,12
; CHECK: :10,11,12,7,8,9,4,5,6,1,2,3

define amdgpu_kernel void @k(ptr addrspace(1) %data) {
  %all = load <4 x i24>, ptr addrspace(1) %data, align 4
  %reversed = call <4 x i24> @llvm.vector.reverse.v4i24(<4 x i24> %all)
  store <4 x i24> %reversed, ptr addrspace(1) %data, align 4
  ret void
}
