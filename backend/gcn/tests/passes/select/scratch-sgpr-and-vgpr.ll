; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: scratch_store_{{dword|b32}} v{{\d+}}, v0, s0

define void @k(ptr addrspace(5) inreg %p, i32 %i) {
  %at = getelementptr nuw i32, ptr addrspace(5) %p, i32 %i
  store i32 %i, ptr addrspace(5) %at
  ret void
}
