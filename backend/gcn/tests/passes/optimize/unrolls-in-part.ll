; The pragma gives the number of copies, and only one of them tests.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK: PHI
; CHECK: G_STORE
; CHECK-NOT: G_BRANCH
; CHECK: G_STORE
; CHECK-NOT: G_STORE
; CHECK: G_BRANCH
; CHECK-NOT: G_STORE

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %goes_on = icmp slt i32 %i, 1000
  br i1 %goes_on, label %body, label %done
body:
  store volatile i32 %i, ptr addrspace(1) %out
  %next = add nsw i32 %i, 1
  br label %head, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 2}
