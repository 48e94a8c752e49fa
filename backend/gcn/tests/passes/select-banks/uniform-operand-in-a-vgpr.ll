; A uniform scalar-only operand is read from the first lane, with no loop.
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK: v_cvt_u32_f32
; CHECK-NOT: s_cbranch
; CHECK: v_readfirstlane_b32
; CHECK: buffer_load_dword
; CHECK-NOT: s_cbranch

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(8) %resource, float %real) {
entry:
  %offset = fptoui float %real to i32
  %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %resource, i32 0, i32 %offset, i32 0)
  store i32 %x, ptr addrspace(1) %out
  ret void
}
