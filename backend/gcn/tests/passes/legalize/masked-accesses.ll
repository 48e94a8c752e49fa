; RUN: gcn run --mcpu gfx942 --global 1 --local 1 i32[]:1,2,4,8
; RUN: gcn run --mcpu gfx1100 --global 1 --local 1 i32[]:1,2,4,8
; CHECK: :1,51,5,51

define amdgpu_kernel void @k(ptr addrspace(1) %data) {
  %read = call <4 x i32> @llvm.masked.load.v4i32.p1(ptr addrspace(1) %data, <4 x i1> <i1 1, i1 0, i1 1, i1 0>, <4 x i32> splat (i32 50))
  %more = add <4 x i32> %read, splat (i32 1)
  %is_odd = trunc <4 x i32> %more to <4 x i1>
  call void @llvm.masked.store.v4i32.p1(<4 x i32> %more, ptr addrspace(1) %data, <4 x i1> %is_odd)
  ret void
}
