; Odd and even lanes load through different resources.
; RUN: gcn run --mcpu gfx942 --global 4 --local 4 i32[4]:-1 i32[]:10,11,12,13 i32[]:20,21,22,23 i32:822243328
; RUN: gcn run --mcpu gfx1100 -O0 --global 4 --local 4 i32[4]:-1 i32[]:10,11,12,13 i32[]:20,21,22,23 i32:822243328
; RUN: gcn run --mcpu gfx1100 --global 4 --local 4 i32[4]:-1 i32[]:10,11,12,13 i32[]:20,21,22,23 i32:822243328
; CHECK: :10,21,12,23{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %even, ptr addrspace(1) %odd, i32 %format) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %is_odd = trunc i32 %lane to i1
  %base = select i1 %is_odd, ptr addrspace(1) %odd, ptr addrspace(1) %even
  %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %base, i16 0, i64 16, i32 %format)
  %offset = shl i32 %lane, 2
  %result = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %resource, i32 %offset, i32 0, i32 0)
  store i32 %result, ptr addrspace(1) %at
  ret void
}
