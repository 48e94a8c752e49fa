; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: global_store_{{dword|b32}} v0, v0, s[{{.*}}] offset:8

define void @k(ptr addrspace(1) inreg %p, i32 %v) {
  %wide = zext i32 %v to i64
  %at = getelementptr i8, ptr addrspace(1) %p, i64 %wide
  %further = getelementptr i8, ptr addrspace(1) %at, i64 8
  store i32 %v, ptr addrspace(1) %further
  ret void
}
