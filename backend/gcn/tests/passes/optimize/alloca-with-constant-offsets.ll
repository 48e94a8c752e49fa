; Nothing of the array is left in memory.
; RUN: gcn compile --mcpu gfx1100 --stop-after optimize
; CHECK-NOT: private
; CHECK: G_RETURN

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %array = alloca [2 x i32], addrspace(5)
  %second = getelementptr i32, ptr addrspace(5) %array, i32 1
  store i32 %lane, ptr addrspace(5) %second
  %x = load i32, ptr addrspace(5) %second
  store i32 %x, ptr addrspace(1) %out
  ret void
}
