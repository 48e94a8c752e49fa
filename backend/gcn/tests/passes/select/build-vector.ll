; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: v_perm_b32 v{{\d+}}, v1, v0

define void @k(i16 %a, i16 %b, ptr addrspace(1) %out) {
  %low = insertelement <2 x i16> poison, i16 %a, i32 0
  %both = insertelement <2 x i16> %low, i16 %b, i32 1
  store volatile <2 x i16> %both, ptr addrspace(1) %out
  ret void
}
