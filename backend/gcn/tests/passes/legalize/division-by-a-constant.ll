; It becomes a multiplication.
; RUN: gcn compile --mcpu gfx1100 --stop-after legalize
; CHECK-NOT: G_UDIV
; CHECK: MUL
; CHECK-NOT: G_UDIV

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %x = udiv i32 %n, 7
  store i32 %x, ptr addrspace(1) %out
  ret void
}
