; They would not run.
; RUN: not gcn compile %everywhere -o -
; CHECK: unsupported: the appending global `llvm.global_ctors`

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]

define internal void @start() {
  ret void
}
