; It is taken from a scalar load of the whole word.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK-NOT: global_load
; CHECK: s_lshr_b32
; CHECK-NOT: global_load

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %at = getelementptr i8, ptr addrspace(4) %packet, i64 6
  %size = load i16, ptr addrspace(4) %at, align 2
  %x = zext i16 %size to i32
  store i32 %x, ptr addrspace(1) %out
  ret void
}
