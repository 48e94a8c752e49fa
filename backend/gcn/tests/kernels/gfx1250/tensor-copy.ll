; A tile of 3 by 2 from a tensor whose rows have 2 elements and are 4 apart. What is beyond it reads as zero.
; The tile goes back out by an asynchronous store.
; RUN: gcn run --mcpu gfx1250 --global 6 --local 6 i32[]:1,2,3,4,5,6,7,8 i32[6]:9
; CHECK: :1,2,0,5,6,0

@tile = internal addrspace(3) global [6 x i32] poison

define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %global = ptrtoint ptr addrspace(1) %in to i64
  %typed = or i64 %global, u0x8000000000000000
  %local = ptrtoint ptr addrspace(3) @tile to i32
  %wide = insertelement <2 x i64> <i64 1, i64 0>, i64 %typed, i32 1
  %words = bitcast <2 x i64> %wide to <4 x i32>
  %places = insertelement <4 x i32> %words, i32 %local, i32 1
  call void @llvm.amdgcn.tensor.load.to.lds.d2(<4 x i32> %places,
      <8 x i32> <i32 u0x20000, i32 u0x20000, i32 u0x20000, i32 u0x30000, i32 2, i32 4, i32 0, i32 0>, i32 0)
  call void @llvm.amdgcn.s.wait.tensorcnt(i16 0)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  call void @llvm.amdgcn.global.store.async.from.lds.b32(ptr addrspace(1) %to, ptr addrspace(3) %from, i32 0, i32 0)
  ret void
}
