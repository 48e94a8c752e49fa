; RUN: gcn run %everywhere --global 1 --local 1 u8[]:0,1,2,200,4,0,0,0,0
; CHECK: :0,1,2,200,4,4,200,2,1{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %p1 = getelementptr i8, ptr addrspace(1) %p, i32 1
  %p2 = getelementptr i8, ptr addrspace(1) %p, i32 2
  %p3 = getelementptr i8, ptr addrspace(1) %p, i32 3
  %p4 = getelementptr i8, ptr addrspace(1) %p, i32 4
  %p5 = getelementptr i8, ptr addrspace(1) %p, i32 5
  %p6 = getelementptr i8, ptr addrspace(1) %p, i32 6
  %p7 = getelementptr i8, ptr addrspace(1) %p, i32 7
  %p8 = getelementptr i8, ptr addrspace(1) %p, i32 8
  %b1 = load i8, ptr addrspace(1) %p1
  %b2 = load i8, ptr addrspace(1) %p2
  %b3 = load i8, ptr addrspace(1) %p3
  %b4 = load i8, ptr addrspace(1) %p4
  store i8 %b4, ptr addrspace(1) %p5
  store i8 %b3, ptr addrspace(1) %p6
  store i8 %b2, ptr addrspace(1) %p7
  store i8 %b1, ptr addrspace(1) %p8
  ret void
}
