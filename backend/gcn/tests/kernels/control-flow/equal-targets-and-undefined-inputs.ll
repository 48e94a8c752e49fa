; A branch goes to one block both ways, and a phi is undefined for the lanes that do not use it.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1
; CHECK: :5,7,5,7{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %is_odd = trunc i32 %lane to i1
  br i1 %is_odd, label %same, label %same
same:
  %five = phi i32 [5, %entry], [5, %entry]
  br i1 %is_odd, label %odd, label %done
odd:
  br label %done
done:
  %seven = phi i32 [undef, %same], [7, %odd]
  %result = select i1 %is_odd, i32 %seven, i32 %five
  store i32 %result, ptr addrspace(1) %at
  ret void
}
