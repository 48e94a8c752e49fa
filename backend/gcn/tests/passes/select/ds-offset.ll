; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: _b32 v0, v{{\d+}} offset:65532

define void @k(ptr addrspace(3) %p) {
  %at = getelementptr i8, ptr addrspace(3) %p, i32 65532
  store i32 1, ptr addrspace(3) %at
  ret void
}
