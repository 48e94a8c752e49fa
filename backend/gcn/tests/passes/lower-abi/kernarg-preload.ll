; Old firmware runs the loads. New firmware enters after the padding.
; RUN: gcn compile --filetype asm -o - --mcpu gfx942
; CHECK: s_load_dwordx2 s[2:3], s[0:1], 0x0
; CHECK: s_branch
; CHECK-NOT: s_load
; CHECK: global_store_dword {{.*}}, s[2:3]
; CHECK: .amdhsa_user_sgpr_kernarg_preload_length 3

define amdgpu_kernel void @k(ptr addrspace(1) inreg %out, i32 inreg %value) {
  store i32 %value, ptr addrspace(1) %out
  ret void
}
