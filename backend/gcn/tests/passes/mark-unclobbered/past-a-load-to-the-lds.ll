; RUN: gcn compile --mcpu gfx950 --filetype asm -o -
; CHECK: s_barrier
; CHECK-NOT: global_load_dword v
; CHECK: global_store_dword

define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(3) %tile) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %in, ptr addrspace(3) %tile, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.s.barrier()
  %x = load i32, ptr addrspace(1) %in
  store i32 %x, ptr addrspace(1) %out
  ret void
}
