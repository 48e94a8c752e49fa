; Lanes 1 to 3 reach the ballot by two ways, in a region that is no if/else.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1
; CHECK: :0,14,14,14{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %is_upper = icmp uge i32 %lane, 2
  br i1 %is_upper, label %shared, label %lower
lower:
  %is_second = icmp eq i32 %lane, 1
  br i1 %is_second, label %shared, label %done
shared:
  %mask = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %lanes = trunc i64 %mask to i32
  br label %done
done:
  %result = phi i32 [0, %lower], [%lanes, %shared]
  store i32 %result, ptr addrspace(1) %at
  ret void
}
