; One header dispatches on a phi, and no block is duplicated.
; RUN: gcn compile --mcpu gfx1100 --stop-after normalize-cfg
; CHECK: PHI
; CHECK: G_BRANCH
; CHECK: i32 1001
; CHECK-NOT: i32 1001

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %is_odd = trunc i32 %lane to i1
  br i1 %is_odd, label %a, label %b
a:
  store volatile i32 1001, ptr addrspace(1) %out
  br label %b
b:
  %again = load volatile i1, ptr addrspace(1) %out
  br i1 %again, label %a, label %done
done:
  ret void
}
