; A small callee is inlined and dropped, and its constant argument is folded. `noinline` is obeyed.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK-NOT: @small
; CHECK: G_CALL
; CHECK-NOT: G_CALL
; CHECK: G_STORE {{.*}}i32 42

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %x = call i32 @small(i32 21)
  call void @kept(ptr addrspace(1) %out)
  store i32 %x, ptr addrspace(1) %out
  ret void
}

define internal i32 @small(i32 %x) {
  %y = add i32 %x, %x
  ret i32 %y
}

define internal void @kept(ptr addrspace(1) %out) noinline {
  store volatile i32 1, ptr addrspace(1) %out
  ret void
}
