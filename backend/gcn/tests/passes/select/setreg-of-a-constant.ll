; The value goes through an SGPR.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: s_mov_b32
; CHECK: s_setreg_b32

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  call void @llvm.amdgcn.s.setreg(i32 2049, i32 3)
  ret void
}
