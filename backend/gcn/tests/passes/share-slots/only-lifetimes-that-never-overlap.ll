; %a and %b share. On one path %c is still live when %b starts.
; RUN: gcn compile --mcpu gfx942 --report -o /dev/null
; CHECK: scratch 500 bytes

define amdgpu_kernel void @k(i32 %i, i1 %ends) {
entry:
  %a = alloca [100 x i32], addrspace(5)
  %b = alloca [75 x i32], addrspace(5)
  %c = alloca [50 x i32], addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)
  store volatile i32 %i, ptr addrspace(5) %a
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %a)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %c)
  store volatile i32 %i, ptr addrspace(5) %c
  br i1 %ends, label %end, label %join
end:
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %c)
  br label %join
join:
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %b)
  store volatile i32 %i, ptr addrspace(5) %b
  ret void
}
