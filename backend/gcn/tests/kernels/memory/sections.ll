; A section whose name is an identifier gets symbols for its bounds.
; RUN: gcn run %everywhere --global 1 --local 1 i32[2]:0
; CHECK: :8,42{{\n}}

@a = internal addrspace(1) constant i32 40, section "table", align 4
@b = internal addrspace(1) constant i32 2, section "table", align 4
@llvm.used = appending global [2 x ptr] [
  ptr addrspacecast (ptr addrspace(1) @a to ptr), ptr addrspacecast (ptr addrspace(1) @b to ptr)], section "llvm.metadata"
@__start_table = external hidden addrspace(1) constant [0 x i32]
@__stop_table = external hidden addrspace(1) constant [0 x i32]

define internal i32 @add(i32 %x, i32 %y) noinline section ".text.cold" {
  %sum = add i32 %x, %y
  ret i32 %sum
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %start = ptrtoint ptr addrspace(1) @__start_table to i32
  %stop = ptrtoint ptr addrspace(1) @__stop_table to i32
  %size = sub i32 %stop, %start
  store i32 %size, ptr addrspace(1) %out
  %x = load i32, ptr addrspace(1) @__start_table
  %y = load i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @__start_table, i64 1)
  %sum = call i32 @add(i32 %x, i32 %y)
  %next = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %sum, ptr addrspace(1) %next
  ret void
}
