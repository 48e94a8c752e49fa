; The base's low word arrives in a fixed register, and is all that moves.
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK: s_mov_b32 s{{\d+}}, 0x27000
; CHECK-NOT: s_mov_b64
; CHECK: buffer_store_dword

define amdgpu_kernel void @k(ptr addrspace(1) inreg %p, i32 inreg %x) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 1000, i32 159744)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %x, ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  ret void
}
