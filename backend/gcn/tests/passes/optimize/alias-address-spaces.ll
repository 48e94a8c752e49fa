; A store to the LDS changes no global memory.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK: G_LOAD
; CHECK-NOT: G_LOAD
; CHECK: G_RETURN

define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(3) %b, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) %a
  store i32 1, ptr addrspace(3) %b
  %y = load i32, ptr addrspace(1) %a
  %sum = mul i32 %x, %y
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
