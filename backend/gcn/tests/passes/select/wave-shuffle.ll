; Each lane reads the one across the middle of a wave64.
; RUN: gcn run --mcpu gfx900 --global 64 --local 64 i32[64]:9
; RUN: gcn run --mcpu gfx942 --global 64 --local 64 i32[64]:9
; RUN: gcn run --mcpu gfx1030 --mattr +wavefrontsize64 --global 64 --local 64 i32[64]:9
; RUN: gcn run --mcpu gfx1100 --mattr +wavefrontsize64 --global 64 --local 64 i32[64]:9
; RUN: gcn run --mcpu gfx1201 --mattr +wavefrontsize64 --global 64 --local 64 i32[64]:9
; CHECK: :3969,3844,3721,{{.*}},1089,1024,961,900,{{.*}},4,1,0

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %other = sub i32 63, %lane
  %square = mul i32 %lane, %lane
  %r = call i32 @llvm.amdgcn.wave.shuffle.i32(i32 %square, i32 %other)
  %out.at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %r, ptr addrspace(1) %out.at
  ret void
}
