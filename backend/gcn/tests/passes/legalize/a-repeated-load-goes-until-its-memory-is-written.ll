; RUN: gcn compile --mcpu gfx1100 --stop-after legalize
; CHECK: G_LOAD
; CHECK-NOT: G_LOAD
; CHECK: G_MUL
; CHECK: G_LOAD
; CHECK: G_STORE

define void @f(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(3) %lds) {
entry:
  %a = load i32, ptr addrspace(1) %p
  store i32 %a, ptr addrspace(3) %lds
  %b = load i32, ptr addrspace(1) %p
  %square = mul i32 %a, %b
  br label %loop
loop:
  %c = load i32, ptr addrspace(1) %p
  store i32 %square, ptr addrspace(1) %q
  %goes_on = icmp ne i32 %c, 0
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}
