; RUN: gcn run %everywhere --global 8 --local 8 i32[]:0,1,2,3,4,5,6,-1
; CHECK: :9,10,20,30,40,50,9,9{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %values) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %values, i32 %id
  %x = load i32, ptr addrspace(1) %at
  switch i32 %x, label %join [ i32 3, label %c i32 1, label %a i32 2, label %b i32 5, label %e i32 4, label %d ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
d:
  br label %join
e:
  br label %join
join:
  %y = phi i32 [ 9, %entry ], [ 10, %a ], [ 20, %b ], [ 30, %c ], [ 40, %d ], [ 50, %e ]
  store i32 %y, ptr addrspace(1) %at
  ret void
}
