; A switch becomes branches, and one return is left.
; RUN: gcn compile --mcpu gfx1100 --stop-after normalize-cfg
; CHECK-NOT: G_SWITCH
; CHECK: G_RETURN
; CHECK-NOT: G_RETURN

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  switch i32 %lane, label %other [i32 1, label %one
                                  i32 7, label %seven]
one:
  ret void
seven:
  store i32 7, ptr addrspace(1) %out
  ret void
other:
  ret void
}
