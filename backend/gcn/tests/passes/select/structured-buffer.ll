; Records have eight bytes, and the last lane's is out of range.
; RUN: gcn run --mcpu gfx900 --global 3 --local 3 i32[]:1,2,3,4,5,6 i32[3]:9
; RUN: gcn run --mcpu gfx942 --global 3 --local 3 i32[]:1,2,3,4,5,6 i32[3]:9
; RUN: gcn run --mcpu gfx1100 --global 3 --local 3 i32[]:1,2,3,4,5,6 i32[3]:9
; RUN: gcn run --mcpu gfx1201 --global 3 --local 3 i32[]:1,2,3,4,5,6 i32[3]:9
; CHECK: :1,102,3,104,5,6
; CHECK: :1,104,0

define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 8, i64 2, i32 285372416)
  %old = call i32 @llvm.amdgcn.struct.ptr.buffer.atomic.add.i32(i32 100, ptr addrspace(8) %buffer, i32 %lane, i32 4, i32 0, i32 0)
  %offset = and i32 %old, 4
  %r = call i32 @llvm.amdgcn.struct.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %lane, i32 %offset, i32 0, i32 0)
  %out.at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %r, ptr addrspace(1) %out.at
  ret void
}
