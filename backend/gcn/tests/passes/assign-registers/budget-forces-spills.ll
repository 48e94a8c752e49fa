; No register beyond the budget is used.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: scratch_store
; CHECK: scratch_load
; CHECK: .amdhsa_next_free_vgpr {{(1?[0-9]|2[0-4])\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-num-vgpr"="24" {
entry:
  %a = load volatile <32 x i32>, ptr addrspace(1) %out
  store volatile <32 x i32> %a, ptr addrspace(1) %out
  ret void
}
