; Each lane leaves with the product of its own last count.
; RUN: gcn run --mcpu gfx1100 --global 4 --local 4 i32:1000 i32[4]:0
; RUN: gcn run --mcpu gfx942 --global 4 --local 4 i32:1000 i32[4]:0
; CHECK: :2000,5000,8000,11000

define amdgpu_kernel void @k(i32 %stride, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %bound = mul i32 %lane, 3
  br label %loop
loop:
  %i = phi i32 [2, %entry], [%next, %loop]
  %x = mul i32 %stride, %i
  %next = add i32 %i, 3
  %goes_on = icmp ult i32 %i, %bound
  br i1 %goes_on, label %loop, label %done
done:
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %x, ptr addrspace(1) %at
  ret void
}
