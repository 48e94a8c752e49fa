; Each lane goes to its own depth.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1
; CHECK: :1,1,2,6{{\n}}

define i32 @factorial(i32 %n) {
entry:
  %is_last = icmp ult i32 %n, 2
  br i1 %is_last, label %last, label %deeper
last:
  ret i32 1
deeper:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %product = mul i32 %n, %rest
  ret i32 %product
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %result = call i32 @factorial(i32 %lane)
  store i32 %result, ptr addrspace(1) %at
  ret void
}
