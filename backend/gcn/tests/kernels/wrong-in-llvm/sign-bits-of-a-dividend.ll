; Known sign bits are not known zeros: this is 4294967292 / 217. LLVM 22 gives 604 at -O0.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1 u32:3221225472 u32:910163968
; CHECK: :19792476,19792476,19792476,19792476{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %dividend = ashr i32 %a, 28
  %divisor = lshr i32 %b, 22
  %result = udiv i32 %dividend, %divisor
  store i32 %result, ptr addrspace(1) %at
  ret void
}
