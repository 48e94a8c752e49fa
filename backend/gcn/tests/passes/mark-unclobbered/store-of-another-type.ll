; A store of a `float` clobbers no `int`, but one later in the same loop may.
; RUN: gcn compile --mcpu gfx1100 --stop-after mark-unclobbered
; CHECK: G_STORE
; CHECK: G_LOAD {{.*}}not_clobbered
; CHECK: G_LOAD
; CHECK-NOT: not_clobbered

define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c) {
entry:
  store float 1.0, ptr addrspace(1) %a, !tbaa !5
  %n = load i32, ptr addrspace(1) %b, !tbaa !4
  br label %loop
loop:
  %x = load i32, ptr addrspace(1) %c, !tbaa !4
  store i32 %n, ptr addrspace(1) %a, !tbaa !4
  %goes_on = icmp ult i32 %x, %n
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}

!0 = !{!"Simple C/C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
