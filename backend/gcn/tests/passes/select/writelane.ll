; RUN: gcn run --mcpu gfx900 --global 4 --local 4 i32:50 i32:2 i32[4]:9
; RUN: gcn run --mcpu gfx942 --global 4 --local 4 i32:50 i32:2 i32[4]:9
; RUN: gcn run --mcpu gfx1100 --global 4 --local 4 i32:50 i32:2 i32[4]:9
; RUN: gcn run --mcpu gfx1201 --global 4 --local 4 i32:50 i32:2 i32[4]:9
; CHECK: :0,1,50,3

define amdgpu_kernel void @k(i32 %value, i32 %where, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %r = call i32 @llvm.amdgcn.writelane.i32(i32 %value, i32 %where, i32 %lane)
  %out.at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %r, ptr addrspace(1) %out.at
  ret void
}
