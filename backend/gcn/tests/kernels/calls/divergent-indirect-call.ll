; A waterfall loop calls each function with the lanes that chose it.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1
; CHECK: :10,3,12,9{{\n}}

define i32 @triple(i32 %x) {
  %y = mul i32 %x, 3
  ret i32 %y
}

define i32 @add_ten(i32 %x) {
  %y = add i32 %x, 10
  ret i32 %y
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %is_odd = trunc i32 %lane to i1
  %callee = select i1 %is_odd, ptr @triple, ptr @add_ten
  %result = call i32 %callee(i32 %lane)
  store i32 %result, ptr addrspace(1) %at
  ret void
}
