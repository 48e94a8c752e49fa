; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1030 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: m0
; CHECK: ds_add_u32 v0, v{{\d+}} gds

define void @k(ptr addrspace(2) %p) {
  %old = atomicrmw add ptr addrspace(2) %p, i32 1 monotonic
  ret void
}
