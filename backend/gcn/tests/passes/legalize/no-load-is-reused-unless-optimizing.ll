; RUN: gcn compile --mcpu gfx1100 -O0 --stop-after legalize
; CHECK: G_LOAD
; CHECK: G_LOAD
; CHECK: G_MUL

define i32 @f(ptr addrspace(1) %p) {
  %a = load i32, ptr addrspace(1) %p
  %b = load i32, ptr addrspace(1) %p
  %square = mul i32 %a, %b
  ret i32 %square
}
