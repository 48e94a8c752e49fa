; RUN: gcn compile --mcpu gfx802 --filetype asm -o -
; RUN: gcn compile --mcpu gfx805 --filetype asm -o -
; CHECK: .sgpr_count: 96

define amdgpu_kernel void @k() {
  ret void
}
