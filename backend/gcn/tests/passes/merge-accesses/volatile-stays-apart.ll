; Each volatile access is kept as it is.
; RUN: gcn compile --mcpu gfx1100 --stop-after merge-accesses
; CHECK: G_STORE
; CHECK: G_STORE

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store volatile i32 1, ptr addrspace(1) %out
  store volatile i32 2, ptr addrspace(1) %second
  ret void
}
