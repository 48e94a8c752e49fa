; RUN: gcn run --mcpu gfx900 --global 4 --local 4 i64[4]:9
; RUN: gcn run --mcpu gfx942 --global 4 --local 4 i64[4]:9
; RUN: gcn run --mcpu gfx1100 --global 4 --local 4 i64[4]:9
; RUN: gcn run --mcpu gfx1201 --global 4 --local 4 i64[4]:9
; RUN: gcn run --mcpu gfx1100 --mattr +wavefrontsize64 --global 4 --local 4 i64[4]:9
; CHECK: :3,8,15,0

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %below = call i64 @llvm.amdgcn.icmp.i64.i32(i32 %lane, i32 2, i32 36)
  %real = uitofp i32 %lane to float
  %above = call i64 @llvm.amdgcn.fcmp.i64.f32(float %real, float 2.0, i32 2)
  %all = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %none = call i64 @llvm.amdgcn.ballot.i64(i1 false)
  %a = insertelement <4 x i64> poison, i64 %below, i32 0
  %b = insertelement <4 x i64> %a, i64 %above, i32 1
  %c = insertelement <4 x i64> %b, i64 %all, i32 2
  %d = insertelement <4 x i64> %c, i64 %none, i32 3
  store <4 x i64> %d, ptr addrspace(1) %out
  ret void
}
