; An `int` is not a `float`.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK: G_LOAD
; CHECK-NOT: G_LOAD
; CHECK: G_RETURN

define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) %a, !tbaa !4
  store i32 1, ptr addrspace(1) %b, !tbaa !5
  %y = load i32, ptr addrspace(1) %a, !tbaa !4
  %sum = mul i32 %x, %y
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

!0 = !{!"Simple C/C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
