; A boolean that flips in each iteration keeps its last value for each lane.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1
; CHECK: :1,0,1,0{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %flag = phi i1 [false, %entry], [%flipped, %loop]
  %flipped = xor i1 %flag, true
  %next = add i32 %i, 1
  %goes_on = icmp ule i32 %next, %lane
  br i1 %goes_on, label %loop, label %done
done:
  %result = zext i1 %flipped to i32
  store i32 %result, ptr addrspace(1) %at
  ret void
}
