; RUN: gcn compile --mcpu gfx1100 --stop-after sink
; CHECK-NOT: G_FMUL
; CHECK: G_BRANCH
; CHECK: G_FMUL
; CHECK-NEXT: G_STORE

define void @f(ptr addrspace(1) %p, i1 %c) {
entry:
  %x = load float, ptr addrspace(1) %p
  %triple = fmul float %x, 3.0
  br i1 %c, label %then, label %done
then:
  store float %triple, ptr addrspace(1) %p
  br label %done
done:
  ret void
}
