; The inner loop runs as often as the outer counter says, and the outer as the lane does.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1
; CHECK: :1,3,6,10{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  br label %outer
outer:
  %i = phi i32 [0, %entry], [%next_i, %latch]
  %before = phi i32 [0, %entry], [%result, %latch]
  br label %inner
inner:
  %j = phi i32 [0, %outer], [%next_j, %inner]
  %sum = phi i32 [%before, %outer], [%result, %inner]
  %result = add i32 %sum, 1
  %next_j = add i32 %j, 1
  %inner_goes_on = icmp ule i32 %next_j, %i
  br i1 %inner_goes_on, label %inner, label %latch
latch:
  %next_i = add i32 %i, 1
  %outer_goes_on = icmp ule i32 %next_i, %lane
  br i1 %outer_goes_on, label %outer, label %done
done:
  store i32 %result, ptr addrspace(1) %at
  ret void
}
