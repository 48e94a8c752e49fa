; %a and %b share a slot, so the store to %a must not move to the loop's exit.
; RUN: gcn run %everywhere --global 1 --local 1 i32[1]:0 i32:3
; CHECK: :102{{\n}}

define internal i32 @read(ptr addrspace(5) %p) noinline {
  %x = load i32, ptr addrspace(5) %p
  ret i32 %x
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %count) {
entry:
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)
  store i32 0, ptr addrspace(5) %a
  %start = call i32 @read(ptr addrspace(5) %a)
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %a)
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %latch ]
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)
  store i32 %i, ptr addrspace(5) %a
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %a)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %b)
  %more = add i32 %i, 100
  store volatile i32 %more, ptr addrspace(5) %b
  %next = add i32 %i, 1
  %goes_on = icmp ult i32 %next, %count
  br i1 %goes_on, label %latch, label %done
latch:
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %b)
  br label %loop
done:
  %last = call i32 @read(ptr addrspace(5) %b)
  store i32 %last, ptr addrspace(1) %out
  ret void
}
