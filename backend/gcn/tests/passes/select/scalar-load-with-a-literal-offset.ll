; On gfx7 the offset counts words, and takes a literal beyond eight bits.
; RUN: gcn compile --mcpu gfx700 --filetype asm -o -
; CHECK: s_load_dword s{{\d+}}, s[{{.*}}], 0xff
; CHECK: s_load_dword s{{\d+}}, s[{{.*}}], 0x1000000
; CHECK: s_buffer_load_dword s{{\d+}}, s[{{.*}}], 0x100000

define i32 @near(ptr addrspace(4) inreg %p) {
  %at = getelementptr i32, ptr addrspace(4) %p, i32 255
  %a = load i32, ptr addrspace(4) %at
  ret i32 %a
}

define i32 @far(ptr addrspace(4) inreg %p) {
  %at = getelementptr i32, ptr addrspace(4) %p, i32 16777216
  %a = load i32, ptr addrspace(4) %at
  ret i32 %a
}

define i32 @buffer(<4 x i32> inreg %buffer) {
  %a = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %buffer, i32 4194304, i32 0)
  ret i32 %a
}
