; RUN: gcn compile --mcpu gfx1030 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: m0
; CHECK: v_movrels_b32

define void @k(<16 x i32> %v, i32 inreg %i, ptr addrspace(1) %out) {
  %e = extractelement <16 x i32> %v, i32 %i
  store volatile i32 %e, ptr addrspace(1) %out
  ret void
}
