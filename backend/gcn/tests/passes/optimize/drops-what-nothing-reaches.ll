; What is hidden and unused is dropped, even if gcn could not compile it.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK-NOT: @unused
; CHECK: @exported
; CHECK-NOT: @unused

@unused_table = hidden addrspace(1) global [4 x i32] zeroinitializer

define hidden void @unused(ptr %p) {
  call void @llvm.amdgcn.no.such.thing()
  ret void
}

define void @exported() {
  ret void
}
