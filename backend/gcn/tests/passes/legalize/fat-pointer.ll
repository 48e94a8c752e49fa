; The buffer ends after three words, so the last lane reads zero and updates nothing.
; RUN: gcn run --mcpu gfx900 --global 4 --local 4 i32[]:1,2,3,4 i32[4]:9
; RUN: gcn run --mcpu gfx942 --global 4 --local 4 i32[]:1,2,3,4 i32[4]:9
; RUN: gcn run --mcpu gfx1100 --global 4 --local 4 i32[]:1,2,3,4 i32[4]:9
; RUN: gcn run --mcpu gfx1201 --global 4 --local 4 i32[]:1,2,3,4 i32[4]:9
; CHECK: :11,12,13,4
; CHECK: :1,2,3,0

define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 12, i32 822243328)
  %start = addrspacecast ptr addrspace(8) %buffer to ptr addrspace(7)
  %at = getelementptr i32, ptr addrspace(7) %start, i32 %lane
  %r = load i32, ptr addrspace(7) %at
  %old = atomicrmw add ptr addrspace(7) %at, i32 10 monotonic
  %out.at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %r, ptr addrspace(1) %out.at
  ret void
}
