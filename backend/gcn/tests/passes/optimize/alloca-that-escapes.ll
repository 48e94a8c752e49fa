; An alloca whose address is stored stays.
; RUN: gcn compile --mcpu gfx1100 --stop-after optimize
; CHECK: G_STORE {{.*}}private

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %word = alloca i32, addrspace(5)
  store i32 %lane, ptr addrspace(5) %word
  store ptr addrspace(5) %word, ptr addrspace(1) %out
  ret void
}
