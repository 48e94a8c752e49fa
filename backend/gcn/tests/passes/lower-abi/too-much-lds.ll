; The limit is named.
; RUN: not gcn compile --mcpu gfx1100 -o -
; CHECK: error
; CHECK: 65536

@huge = internal addrspace(3) global [20000 x i32] poison

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  store i32 1, ptr addrspace(3) @huge
  ret void
}
