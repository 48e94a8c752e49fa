; The load gets what was stored, and nothing then reads the first store.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK-NOT: G_LOAD
; CHECK-NOT: G_STORE
; CHECK: G_STORE {{.*}}i32 8
; CHECK-NOT: G_STORE

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  store i32 7, ptr addrspace(1) %out
  %x = load i32, ptr addrspace(1) %out
  %y = add i32 %x, 1
  store i32 %y, ptr addrspace(1) %out
  ret void
}
