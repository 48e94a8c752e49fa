; The inactive lanes of a mask must not reach a scalar carry. LLVM 22 gives 9.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1 f64:1 i32:100 i32:10
; CHECK: :10,10,10,10{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out, double %real, i32 %count, i32 %start) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %is_small = fcmp olt double %real, 3.0
  %is_large = icmp sge i32 %count, 65
  %differ = sub i1 %is_small, %is_large
  %borrow = sext i1 %differ to i32
  %result = add i32 %start, %borrow
  store i32 %result, ptr addrspace(1) %at
  ret void
}
