; A masked load and a store under the same mask share one branch.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK: G_BRANCH
; CHECK: G_LOAD
; CHECK-NOT: {{PHI|G_BRANCH}}
; CHECK: G_STORE

define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, i1 %c, float %old) {
entry:
  br i1 %c, label %read, label %join
read:
  %loaded = load float, ptr addrspace(1) %in
  br label %join
join:
  %x = phi float [ %loaded, %read ], [ %old, %entry ]
  %y = fmul float %x, %x
  br i1 %c, label %write, label %done
write:
  store float %y, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
