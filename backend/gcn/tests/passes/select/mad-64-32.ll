; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: v_mad_{{(co_)?}}u64_u32
; CHECK: v_mad_{{(co_)?}}i64_i32

define void @k(i32 %a, i32 %b, i64 %c, ptr addrspace(1) %out) {
  %za = zext i32 %a to i64
  %zb = zext i32 %b to i64
  %product = mul i64 %za, %zb
  %unsigned = add i64 %product, %c
  %sa = sext i32 %a to i64
  %other = mul i64 %sa, %sa
  %signed = add i64 %other, %unsigned
  store volatile i64 %signed, ptr addrspace(1) %out
  ret void
}
