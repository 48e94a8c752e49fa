; IR that LLVM's structurizer has annotated. Odd lanes start from 100, and each lane adds its number in a loop.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1
; CHECK: :1,102,3,104{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %is_odd = trunc i32 %lane to i1
  %if = call {i1, i64} @llvm.amdgcn.if.i64(i1 %is_odd)
  %takes_then = extractvalue {i1, i64} %if, 0
  %others = extractvalue {i1, i64} %if, 1
  br i1 %takes_then, label %then, label %flow
then:
  br label %flow
flow:
  %odd_start = phi i32 [100, %then], [poison, %entry]
  %else = call {i1, i64} @llvm.amdgcn.else.i64.i64(i64 %others)
  %takes_else = extractvalue {i1, i64} %else, 0
  %waiting = extractvalue {i1, i64} %else, 1
  br i1 %takes_else, label %otherwise, label %join
otherwise:
  br label %join
join:
  %start = phi i32 [0, %otherwise], [%odd_start, %flow]
  call void @llvm.amdgcn.end.cf.i64(i64 %waiting)
  br label %loop
loop:
  %left = phi i64 [0, %join], [%more_left, %loop]
  %i = phi i32 [0, %join], [%next, %loop]
  %next = add i32 %i, 1
  %is_done = icmp ugt i32 %next, %lane
  %more_left = call i64 @llvm.amdgcn.if.break.i64(i1 %is_done, i64 %left)
  %leaves = call i1 @llvm.amdgcn.loop.i64(i64 %more_left)
  br i1 %leaves, label %done, label %loop
done:
  call void @llvm.amdgcn.end.cf.i64(i64 %more_left)
  %sum = add i32 %start, %next
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %sum, ptr addrspace(1) %at
  ret void
}
