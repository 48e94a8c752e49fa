; Neither access is aligned as a whole.
; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: ds_{{read2|load_2addr}}_b64 {{.*}} offset0:5 offset1:6
; CHECK: ds_{{write2|store_2addr}}_b32 {{.*}} offset0:10 offset1:11

define void @k(ptr addrspace(3) %p) {
  %at = getelementptr i8, ptr addrspace(3) %p, i32 40
  %all = load <4 x i32>, ptr addrspace(3) %at, align 8
  %part = shufflevector <4 x i32> %all, <4 x i32> poison, <2 x i32> <i32 0, i32 3>
  store <2 x i32> %part, ptr addrspace(3) %at, align 4
  ret void
}
