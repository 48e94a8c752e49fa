; It becomes a loop.
; RUN: gcn compile --mcpu gfx1100 --stop-after expand
; CHECK-NOT: G_MEMCPY
; CHECK: PHI
; CHECK: G_LOAD
; CHECK: G_STORE
; CHECK-NOT: G_MEMCPY

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %from, i32 %n) {
entry:
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) %out, ptr addrspace(1) %from, i32 %n, i1 false)
  ret void
}
