; RUN: gcn run %everywhere --global 7 --local 7 i32[]:0,1,2,3,4,5,6
; CHECK: :2,3,4,5,6,7,-1{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %values) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %values, i32 %id
  %index = load i32, ptr addrspace(1) %at
  %changed = insertelement <7 x i8> <i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7>, i8 -1, i32 %index
  %next = add i32 %index, 1
  %within = call i32 @llvm.umin.i32(i32 %next, i32 6)
  %byte = extractelement <7 x i8> %changed, i32 %within
  %wide = sext i8 %byte to i32
  store i32 %wide, ptr addrspace(1) %at
  ret void
}
