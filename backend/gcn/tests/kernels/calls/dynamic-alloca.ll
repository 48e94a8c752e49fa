; Each iteration gives its memory back. Without that, 2,000 of them would overrun the stack.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1 i32:8
; CHECK: :1999,2000,2001,2002{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %count) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %top = call ptr addrspace(5) @llvm.stacksave.p5()
  %words = alloca i32, i32 %count, addrspace(5)
  %word = getelementptr i32, ptr addrspace(5) %words, i32 %lane
  %value = add i32 %i, %lane
  store volatile i32 %value, ptr addrspace(5) %word
  %result = load volatile i32, ptr addrspace(5) %word
  call void @llvm.stackrestore.p5(ptr addrspace(5) %top)
  %next = add i32 %i, 1
  %goes_on = icmp ult i32 %next, 2000
  br i1 %goes_on, label %loop, label %done
done:
  store i32 %result, ptr addrspace(1) %at
  ret void
}
