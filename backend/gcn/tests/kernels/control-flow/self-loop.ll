; Each lane leaves a block that branches to itself in another iteration.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1
; CHECK: :3,6,9,12{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  %result = mul i32 %next, 3
  %goes_on = icmp ule i32 %next, %lane
  br i1 %goes_on, label %loop, label %done
done:
  store i32 %result, ptr addrspace(1) %at
  ret void
}
