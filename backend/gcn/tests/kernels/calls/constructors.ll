; They run before the kernel, in the order of their priorities.
; RUN: gcn run %everywhere --global 1 --local 1 i32[1]:0
; CHECK: :123{{\n}}

@digits = internal addrspace(1) global i32 0
@llvm.global_ctors = appending global [3 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @third, ptr null },
  { i32, ptr, ptr } { i32 1000, ptr @second, ptr null },
  { i32, ptr, ptr } { i32 200, ptr @first, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @first, ptr null }]

define internal void @append(i32 %digit) {
  %old = load i32, ptr addrspace(1) @digits
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, %digit
  store i32 %new, ptr addrspace(1) @digits
  ret void
}

define internal void @first() {
  call void @append(i32 1)
  ret void
}

define internal void @second() {
  call void @append(i32 2)
  ret void
}

define internal void @third() {
  call void @append(i32 3)
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %digits = load i32, ptr addrspace(1) @digits
  store i32 %digits, ptr addrspace(1) %out
  ret void
}
