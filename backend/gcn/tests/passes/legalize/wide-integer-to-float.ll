; 2^100 + 2^76 + 1 is just above a tie, so its last bit decides.
; RUN: gcn run --mcpu gfx942 --global 1 --local 1 i32:1 u32[1]:0
; RUN: gcn run --mcpu gfx1100 --global 1 --local 1 i32:1 u32[1]:0
; CHECK: :4051697665

define amdgpu_kernel void @k(i32 %one, ptr addrspace(1) %out) {
  %low = zext i32 %one to i128
  %x = or i128 %low, 1267650675786093127411026624512
  %negated = sub i128 0, %x
  %real = sitofp i128 %negated to float
  store float %real, ptr addrspace(1) %out
  ret void
}
