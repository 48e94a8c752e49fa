; RUN: gcn compile --mcpu gfx950 --filetype asm -o -
; CHECK: v_bitop3_b32 v{{\d+}}, v0, v1, v2 bitop3:0x28

define void @k(i32 %a, i32 %b, i32 %c, ptr addrspace(1) %out) {
  %x = xor i32 %a, %b
  %r = and i32 %x, %c
  store volatile i32 %r, ptr addrspace(1) %out
  ret void
}
