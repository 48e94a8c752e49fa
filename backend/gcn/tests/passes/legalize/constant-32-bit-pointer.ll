; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: s_mov_b32 s{{\d+}}, 0
; CHECK: s_load_{{dword|b32}}

define void @k(ptr addrspace(6) inreg %p, ptr addrspace(1) %out) {
  %r = load i32, ptr addrspace(6) %p
  store volatile i32 %r, ptr addrspace(1) %out
  ret void
}
