; RUN: gcn run %everywhere --global 1 --local 1 i32[5]:0 i32:98304
; NOT-ON: gfx700 gfx803
; CHECK: :-196608,-2147483648,1044480,24,-1073741824{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %product = call i32 @llvm.smul.fix.i32(i32 %x, i32 -131072, i32 16)
  %limit = call i32 @llvm.smul.fix.sat.i32(i32 %x, i32 -131072, i32 1)
  %quads = call i32 @llvm.amdgcn.s.wqm.i32(i32 %x)
  %mask = call i32 @llvm.amdgcn.s.quadmask.i32(i32 %x)
  %twice = call i64 @llvm.amdgcn.s.bitreplicate(i32 %x)
  %low = trunc i64 %twice to i32
  %v0 = insertelement <5 x i32> poison, i32 %product, i32 0
  %v1 = insertelement <5 x i32> %v0, i32 %limit, i32 1
  %v2 = insertelement <5 x i32> %v1, i32 %quads, i32 2
  %v3 = insertelement <5 x i32> %v2, i32 %mask, i32 3
  %v4 = insertelement <5 x i32> %v3, i32 %low, i32 4
  store <5 x i32> %v4, ptr addrspace(1) %out, align 4
  ret void
}
