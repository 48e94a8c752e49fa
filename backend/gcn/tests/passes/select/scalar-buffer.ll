; Only the load whose offset differs by lane is a vector one.
; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: s_buffer_load_{{dword|b32}} s{{\d+}}, s[{{.*}}], s{{\d+}} offset:0x10
; CHECK: buffer_load_{{dword|b32}} v

define void @k(<4 x i32> inreg %buffer, i32 inreg %s, i32 %v, ptr addrspace(1) %out) {
  %further = add nuw i32 %s, 16
  %a = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %buffer, i32 %further, i32 0)
  %offset = add i32 %a, %v
  %b = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %buffer, i32 %offset, i32 0)
  store volatile i32 %b, ptr addrspace(1) %out
  ret void
}
