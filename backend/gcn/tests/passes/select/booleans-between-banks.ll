; A scalar boolean becomes a mask, meets a divergent one, and passes through a phi.
; RUN: gcn run --mcpu gfx900 --global 4 --local 4 i32:5 i32[4]:9
; RUN: gcn run --mcpu gfx942 --global 4 --local 4 i32:5 i32[4]:9
; RUN: gcn run --mcpu gfx1100 --global 4 --local 4 i32:5 i32[4]:9
; RUN: gcn run --mcpu gfx1201 --global 4 --local 4 i32:5 i32[4]:9
; CHECK: :0,1,0,1

define amdgpu_kernel void @k(i32 %n, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %uniform = icmp eq i32 %n, 5
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %then, label %join
then:
  br label %join
join:
  %flag = phi i1 [%uniform, %then], [false, %0]
  %word = zext i1 %flag to i32
  %out.at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %word, ptr addrspace(1) %out.at
  ret void
}
