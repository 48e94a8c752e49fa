; One load is from a pointer and one from a buffer. The offset moves both addresses.
; RUN: gcn run --mcpu gfx942 --global 2 --local 2 i32[]:10,11,12,13,14 i32[4]:0
; RUN: gcn run --mcpu gfx950 --global 2 --local 2 i32[]:10,11,12,13,14 i32[4]:0
; RUN: gcn run --mcpu gfx1030 --global 2 --local 2 i32[]:10,11,12,13,14 i32[4]:0
; CHECK: :10,11,13,14

@tile = addrspace(3) global [4 x i32] poison, align 16

define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 64, i32 822243328)
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  call void @llvm.amdgcn.global.load.async.lds(ptr addrspace(1) %from, ptr addrspace(3) @tile, i32 4, i32 0, i32 0)
  %offset = shl i32 %lane, 2
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %buffer, ptr addrspace(3) @tile, i32 4, i32 %offset, i32 4, i32 8, i32 0)
  call void @llvm.amdgcn.asyncmark()
  call void @llvm.amdgcn.wait.asyncmark(i16 0)
  %all = load <4 x i32>, ptr addrspace(3) @tile
  store <4 x i32> %all, ptr addrspace(1) %out
  ret void
}
