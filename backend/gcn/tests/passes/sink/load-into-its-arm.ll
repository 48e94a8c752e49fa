; Only one arm needs the second load. The first one must stay before the store.
; RUN: gcn compile --mcpu gfx1100 --stop-after sink
; CHECK: G_LOAD
; CHECK: G_STORE
; CHECK-NOT: G_LOAD
; CHECK: G_BRANCH
; CHECK: G_LOAD

define void @f(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(3) %c, i1 %wanted) {
entry:
  %x = load i32, ptr addrspace(1) %a
  store i32 0, ptr addrspace(1) %b
  %y = load i32, ptr addrspace(3) %c
  br i1 %wanted, label %use, label %done
use:
  %sum = add i32 %x, %y
  store i32 %sum, ptr addrspace(1) %a
  br label %done
done:
  ret void
}
