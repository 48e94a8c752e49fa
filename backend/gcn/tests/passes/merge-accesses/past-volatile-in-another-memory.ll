; Stores merge past a volatile load of the LDS, but not past one of their own memory.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: global_store_b64
; CHECK: global_store_b32
; CHECK: global_load_b32
; CHECK: global_store_b32

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %shared, ptr addrspace(1) %other) {
  store i32 1, ptr addrspace(1) %out
  %x = load volatile i32, ptr addrspace(3) %shared
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %x, ptr addrspace(1) %second
  %fifth = getelementptr i32, ptr addrspace(1) %out, i32 4
  store i32 2, ptr addrspace(1) %fifth
  %y = load volatile i32, ptr addrspace(1) %other
  %sixth = getelementptr i32, ptr addrspace(1) %out, i32 5
  store i32 %y, ptr addrspace(1) %sixth
  ret void
}
