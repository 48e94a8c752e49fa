; The estimate of 15709130 / 3 rounds up, so a correction must go both ways. LLVM 22 gives 16777215.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1 u32:4021537280 u32:1536
; CHECK: :2,2,2,2{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %dividend = lshr i32 %a, 8
  %divisor = lshr i32 %b, 9
  %result = urem i32 %dividend, %divisor
  store i32 %result, ptr addrspace(1) %at
  ret void
}
