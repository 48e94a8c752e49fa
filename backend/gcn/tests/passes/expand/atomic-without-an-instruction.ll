; A nand becomes a loop round a compare-and-swap.
; RUN: gcn compile --mcpu gfx1100 --stop-after expand
; CHECK: PHI
; CHECK: CMPXCHG
; CHECK: G_BRANCH

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %old = atomicrmw nand ptr addrspace(1) %out, i32 5 monotonic
  ret void
}
