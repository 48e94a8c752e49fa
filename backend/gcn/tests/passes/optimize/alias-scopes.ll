; The store promises to stay out of the scope of the loads.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK: G_LOAD
; CHECK-NOT: G_LOAD
; CHECK: G_RETURN

define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) %a, !alias.scope !2
  store i32 1, ptr addrspace(1) %b, !noalias !2
  %y = load i32, ptr addrspace(1) %a, !alias.scope !2
  %sum = mul i32 %x, %y
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
