; A 64-bit product that is truncated takes one multiplication.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK-NOT: mul_hi
; CHECK: s_mul_i32
; CHECK-NOT: s_mul

define amdgpu_kernel void @k(ptr addrspace(1) %out, i64 %a, i64 %b) {
entry:
  %product = mul i64 %a, %b
  %x = trunc i64 %product to i32
  store i32 %x, ptr addrspace(1) %out
  ret void
}
