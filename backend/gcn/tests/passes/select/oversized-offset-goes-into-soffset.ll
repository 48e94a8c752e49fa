; 8,192 bytes for each of 64 lanes go into an SGPR, and the rest into the instruction.
; RUN: gcn compile --filetype asm -o - --mcpu gfx900
; CHECK: s_mov_b32 s{{\d+}}, 0x80000
; CHECK: buffer_store_dword v{{\d+}}, off, s[0:3], s{{\d+}} offset:8

define amdgpu_kernel void @k() {
  %array = alloca [4096 x i32], addrspace(5)
  %far = getelementptr i32, ptr addrspace(5) %array, i32 2050
  store volatile i32 1, ptr addrspace(5) %far
  ret void
}
