; Swapping the words of a vector computes nothing.
; RUN: gcn compile --mcpu gfx1100 --stop-after legalize
; CHECK: G_LOAD {{.*}}global
; CHECK-NEXT: SPLIT
; CHECK-NEXT: COLLECT
; CHECK-NEXT: G_STORE

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %pair = load <2 x float>, ptr addrspace(1) %out
  %swapped = shufflevector <2 x float> %pair, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  store <2 x float> %swapped, ptr addrspace(1) %out
  ret void
}
