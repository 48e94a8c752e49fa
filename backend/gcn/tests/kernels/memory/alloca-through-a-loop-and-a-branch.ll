; Memory that becomes values is written in parts and read as a whole.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1
; CHECK: :1280,1281,1281,1282{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %cell = alloca i32, addrspace(5)
  store i32 1280, ptr addrspace(5) %cell
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  %is_odd = trunc i32 %i to i1
  br i1 %is_odd, label %count, label %latch
count:
  %low = load i8, ptr addrspace(5) %cell
  %more = add i8 %low, 1
  store i8 %more, ptr addrspace(5) %cell
  br label %latch
latch:
  %next = add i32 %i, 1
  %goes_on = icmp ule i32 %next, %lane
  br i1 %goes_on, label %loop, label %done
done:
  %result = load i32, ptr addrspace(5) %cell
  store i32 %result, ptr addrspace(1) %at
  ret void
}
