; The second alloca lies further into the frame than any immediate offset reaches.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1
; CHECK: :5,6,7,8{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %large = alloca [10000 x i32], addrspace(5)
  %small = alloca [4 x i32], addrspace(5)
  %end = getelementptr i32, ptr addrspace(5) %large, i32 9999
  %own = getelementptr i32, ptr addrspace(5) %small, i32 %lane
  store volatile i32 5, ptr addrspace(5) %end
  store volatile i32 %lane, ptr addrspace(5) %own
  %a = load volatile i32, ptr addrspace(5) %end
  %b = load volatile i32, ptr addrspace(5) %own
  %result = add i32 %a, %b
  store i32 %result, ptr addrspace(1) %at
  ret void
}
