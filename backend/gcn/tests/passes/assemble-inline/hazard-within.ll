; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK: v_mov_b32_e32 v9
; CHECK-NEXT: s_nop 0
; CHECK-NEXT: v_readfirstlane_b32

define void @k(i32 %x, ptr addrspace(1) %out) {
  %first = call i32 asm "v_mov_b32 v9, $1\0Av_readfirstlane_b32 $0, v9", "=s,v,~{v9}"(i32 %x)
  store volatile i32 %first, ptr addrspace(1) %out
  ret void
}
