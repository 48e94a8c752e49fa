; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: s_getreg_b32
; CHECK: s_setreg_b32
; CHECK: {{s_memtime|s_getreg_b32}}

define void @k(ptr addrspace(1) %out) {
  %mode = call i32 @llvm.amdgcn.s.getreg(i32 6145)
  call void @llvm.amdgcn.s.setreg(i32 6145, i32 %mode)
  %time = call i64 @llvm.readcyclecounter()
  store volatile i64 %time, ptr addrspace(1) %out
  ret void
}
