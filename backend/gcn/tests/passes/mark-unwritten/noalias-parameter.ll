; Only the parameter that nothing writes through is marked.
; RUN: gcn compile --mcpu gfx1100 --stop-after mark-unwritten
; CHECK: G_STORE
; CHECK: G_LOAD {{.*}}not_clobbered
; CHECK: G_LOAD
; CHECK-NOT: not_clobbered

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out, i32 %i) {
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 1, ptr addrspace(1) %at
  %x = load i32, ptr addrspace(1) %in
  %y = load i32, ptr addrspace(1) %out
  %sum = add i32 %x, %y
  store i32 %sum, ptr addrspace(1) %at
  ret void
}
