; A scalar load drops the low bits of each term, so only terms that are aligned may be folded.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1 i32[]:10,20,30,40 i32:2
; CHECK: :50,50,50,50{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(4) %table, i32 %bytes) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %wide = zext i32 %bytes to i64
  %odd = getelementptr i8, ptr addrspace(4) %table, i64 %wide
  %by_constant = getelementptr i8, ptr addrspace(4) %odd, i64 2
  %by_register = getelementptr i8, ptr addrspace(4) %by_constant, i64 %wide
  %also_by_register = getelementptr i8, ptr addrspace(4) %by_register, i64 %wide
  %a = load i32, ptr addrspace(4) %by_constant, align 4
  %b = load i32, ptr addrspace(4) %also_by_register, align 4
  %result = add i32 %a, %b
  store i32 %result, ptr addrspace(1) %at
  ret void
}
