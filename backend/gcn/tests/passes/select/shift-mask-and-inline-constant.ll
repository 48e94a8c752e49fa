; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK-NOT: and_b32
; CHECK: v_lshlrev_b32_e64 v{{\d+}}, v0, 64

define void @k(i32 %n, ptr addrspace(1) %out) {
  %amount = and i32 %n, 31
  %r = shl i32 64, %amount
  store volatile i32 %r, ptr addrspace(1) %out
  ret void
}
