; The phi has chosen by the same condition.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK: PHI
; CHECK-NOT: G_SELECT
; CHECK: G_STORE

define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, i1 %c, float %old) {
entry:
  br i1 %c, label %read, label %join
read:
  %loaded = load float, ptr addrspace(1) %in
  br label %join
join:
  %x = phi float [ %loaded, %read ], [ %old, %entry ]
  %y = select i1 %c, float %x, float %old
  store float %y, ptr addrspace(1) %out
  ret void
}
