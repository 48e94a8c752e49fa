; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: scratch_store_{{dword|b32}} off, v0, s{{\d+}}

define void @k(i32 %v) {
  %array = alloca [4 x i32], addrspace(5)
  %at = getelementptr i32, ptr addrspace(5) %array, i32 2
  store volatile i32 %v, ptr addrspace(5) %at
  ret void
}
