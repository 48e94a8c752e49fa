; Two loads become one, and so do two stores.
; RUN: gcn compile --mcpu gfx1100 --stop-after merge-accesses
; CHECK: G_LOAD {{.*}}global
; CHECK-NOT: G_LOAD
; CHECK: G_STORE
; CHECK-NOT: G_STORE

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  %a = load i32, ptr addrspace(1) %out
  %b = load i32, ptr addrspace(1) %second
  store i32 %b, ptr addrspace(1) %out
  store i32 %a, ptr addrspace(1) %second
  ret void
}
