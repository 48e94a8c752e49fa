; The instruction may add a VGPR to an SGPR only if no carry can come out of bit 1.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: scratch_store_b8 v{{\d+}}, v{{\d+}}, off
; CHECK: scratch_store_b8 v{{\d+}}, v{{\d+}}, s{{\d+}}

define void @f(ptr addrspace(5) inreg %base, i32 %index, i8 %x) {
  %byte = getelementptr inbounds nuw i8, ptr addrspace(5) %base, i32 %index
  store volatile i8 %x, ptr addrspace(5) %byte
  %word = getelementptr inbounds nuw i32, ptr addrspace(5) %base, i32 %index
  store volatile i8 %x, ptr addrspace(5) %word
  ret void
}
