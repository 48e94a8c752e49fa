; RUN: gcn compile --filetype asm -o - --mcpu gfx1100
; CHECK: 0x1234
; CHECK: s_load_b32

define i32 @f(ptr addrspace(6) inreg %pointer) "amdgpu-32bit-address-high-bits"="0x1234" {
  %word = load i32, ptr addrspace(6) %pointer
  ret i32 %word
}
