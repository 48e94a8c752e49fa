; The store's address is not known to differ from the second load's, and here it does not.
; RUN: gcn run %everywhere --global 1 --local 1 i32[1]:0 i32:16
; CHECK: :12{{\n}}

@tile = addrspace(3) global [32 x i32] poison

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %index) {
  %far = getelementptr i32, ptr addrspace(3) @tile, i32 16
  %some = getelementptr i32, ptr addrspace(3) @tile, i32 %index
  store i32 5, ptr addrspace(3) @tile
  store i32 1, ptr addrspace(3) %far
  %a = load i32, ptr addrspace(3) @tile
  store i32 7, ptr addrspace(3) %some
  %b = load i32, ptr addrspace(3) %far
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
