; The second load must not join the first, above a store that may change it.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1 i32[]:1,2 i32:1
; CHECK: :8,8,8,8{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %data, i32 %one) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %second = getelementptr i32, ptr addrspace(1) %data, i32 1
  %unknown = getelementptr i32, ptr addrspace(1) %data, i32 %one
  %a = load i32, ptr addrspace(1) %data
  store i32 7, ptr addrspace(1) %unknown
  %b = load i32, ptr addrspace(1) %second
  %result = add i32 %a, %b
  store i32 %result, ptr addrspace(1) %at
  ret void
}
