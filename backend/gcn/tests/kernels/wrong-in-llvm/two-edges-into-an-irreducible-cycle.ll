; Both edges of one branch enter the cycle again, each with its own phi. With LLVM 22 this never ends.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1
; CHECK: :203,200,203,203{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %is_second = icmp eq i32 %lane, 1
  br i1 %is_second, label %leap, label %creep
leap:
  %before_leap = phi i32 [0, %entry], [%result, %choose]
  %leapt = add i32 %before_leap, 100
  br label %test
creep:
  %before_creep = phi i32 [0, %entry], [%result, %choose]
  %crept = add i32 %before_creep, 1
  br label %test
test:
  %result = phi i32 [%leapt, %leap], [%crept, %creep]
  %is_far = icmp ugt i32 %result, 150
  br i1 %is_far, label %done, label %choose
choose:
  %is_near = icmp ult i32 %result, 3
  br i1 %is_near, label %creep, label %leap
done:
  store i32 %result, ptr addrspace(1) %at
  ret void
}
