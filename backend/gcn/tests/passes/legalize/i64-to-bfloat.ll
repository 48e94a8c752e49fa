; 2^40 + 2^32 + 1 is just above a tie, so rounding twice would go down.
; RUN: gcn run --mcpu gfx942 --global 1 --local 1 i64:-1103806595073 u16[1]:0
; RUN: gcn run --mcpu gfx1100 --global 1 --local 1 i64:-1103806595073 u16[1]:0
; CHECK: :54145

define amdgpu_kernel void @k(i64 %x, ptr addrspace(1) %out) {
  %real = sitofp i64 %x to bfloat
  store bfloat %real, ptr addrspace(1) %out
  ret void
}
