; The far offset is split, and only its remainder is in the instruction.
; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: global_store_{{.*}} v[0:1], v{{\d+}}, off offset:-16
; CHECK: global_store_{{.*}} offset:{{-?\d{1,6}\s}}

define void @k(ptr addrspace(1) %p) {
  %near = getelementptr i8, ptr addrspace(1) %p, i64 -16
  store volatile i32 1, ptr addrspace(1) %near
  %far = getelementptr i8, ptr addrspace(1) %p, i64 100000000
  store volatile i32 2, ptr addrspace(1) %far
  ret void
}
