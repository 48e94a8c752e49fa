; In the second kernel, another wave may store before the barrier.
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK: reads:
; CHECK-NOT: global_load
; CHECK: hands_over:
; CHECK: global_load_dword

define amdgpu_kernel void @reads(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  fence syncscope("workgroup") acq_rel
  call void @llvm.amdgcn.s.barrier()
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @hands_over(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  call void @llvm.amdgcn.s.barrier()
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %q
  call void @llvm.amdgcn.s.barrier()
  ret void
}
