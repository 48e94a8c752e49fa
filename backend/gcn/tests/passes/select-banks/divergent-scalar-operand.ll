; A divergent scalar-only operand takes a waterfall loop.
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK: v_readfirstlane_b32
; CHECK: v_cmp
; CHECK: buffer_load_dword
; CHECK: s_cbranch

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(8) %resource) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %offset = shl i32 %lane, 2
  %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %resource, i32 0, i32 %offset, i32 0)
  store i32 %x, ptr addrspace(1) %out
  ret void
}
