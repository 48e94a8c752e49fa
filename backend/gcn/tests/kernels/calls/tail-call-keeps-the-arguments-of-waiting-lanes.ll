; Lane 1 waits with its argument on the stack while lane 0 is in `middle`, which saves a VGPR in all lanes.
; RUN: gcn run %everywhere --kernel k --global 2 --local 2 i32[2]:0
; CHECK: :43,42{{\n}}

define hidden i32 @leaf(i32 %a) {
  %sum = add i32 %a, 1
  ret i32 %sum
}

define hidden i32 @middle(i32 %a) {
  %first = call i32 @leaf(i32 %a)
  %sum = add i32 %first, 1
  ret i32 %sum
}

define hidden i32 @jumps(ptr addrspace(5) byval(i32) %p) {
  %a = load i32, ptr addrspace(5) %p
  %result = tail call i32 @middle(i32 %a)
  ret i32 %result
}

define hidden i32 @reads(ptr addrspace(5) byval(i32) %p) {
  %a = load i32, ptr addrspace(5) %p
  ret i32 %a
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = alloca i32, addrspace(5)
  %value = add i32 %lane, 41
  store i32 %value, ptr addrspace(5) %slot
  %is_first = icmp eq i32 %lane, 0
  %callee = select i1 %is_first, ptr @jumps, ptr @reads
  %result = call i32 %callee(ptr addrspace(5) byval(i32) %slot)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}
