; RUN: gcn run --mcpu gfx942 --global 4 --local 4 i64:5 i32[4]:9
; RUN: gcn run --mcpu gfx1100 --mattr +wavefrontsize64 --global 4 --local 4 i64:5 i32[4]:9
; CHECK: :1,0,1,0

define amdgpu_kernel void @k(i64 %mask, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = call i1 @llvm.amdgcn.inverse.ballot.i64(i64 %mask)
  %word = zext i1 %own to i32
  %out.at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %word, ptr addrspace(1) %out.at
  ret void
}
