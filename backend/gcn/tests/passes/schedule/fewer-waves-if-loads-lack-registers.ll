; At eight waves, the loop has no room to start its loads together.
; RUN: gcn compile --mcpu gfx942 --stop-after schedule
; CHECK: vgprs: 72

define amdgpu_kernel void @k(ptr addrspace(1) %in, i32 %n) "amdgpu-flat-work-group-size"="64,64" {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %held = load volatile <51 x i32>, ptr addrspace(1) %at
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x0 = phi i32 [ 0, %entry ], [ %x4, %loop ]
  %row = getelementptr i32, ptr addrspace(1) %at, i32 %i
  %p1 = getelementptr i32, ptr addrspace(1) %row, i32 64
  %l1 = load i32, ptr addrspace(1) %p1
  %x1 = mul i32 %x0, %l1
  %p2 = getelementptr i32, ptr addrspace(1) %row, i32 128
  %l2 = load i32, ptr addrspace(1) %p2
  %x2 = mul i32 %x1, %l2
  %p3 = getelementptr i32, ptr addrspace(1) %row, i32 192
  %l3 = load i32, ptr addrspace(1) %p3
  %x3 = mul i32 %x2, %l3
  %p4 = getelementptr i32, ptr addrspace(1) %row, i32 256
  %l4 = load i32, ptr addrspace(1) %p4
  %x4 = mul i32 %x3, %l4
  %next = add i32 %i, 4096
  %goes_on = icmp slt i32 %next, %n
  br i1 %goes_on, label %loop, label %done
done:
  store volatile i32 %x4, ptr addrspace(1) %at
  store volatile <51 x i32> %held, ptr addrspace(1) %at
  ret void
}
