; A helper has no result of the atomic, so its address would be outside the buffer.
; RUN: gcn shade %graphics --live 1 --vgpr u32:1,5 --show u32 u32[]:7,8 u32[1]:1
; NOT-ON: gfx700
; CHECK: x = 12

define amdgpu_ps void @main(ptr addrspace(1) inreg %in, ptr addrspace(1) inreg %count, i32 %x) {
  %old = atomicrmw xchg ptr addrspace(1) %count, i32 %x monotonic
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %old
  %loaded = load volatile i32, ptr addrspace(1) %from
  %beside = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %x, i32 177, i32 15, i32 15, i1 true)
  %difference = sub i32 %beside, %x
  %derivative = call i32 @llvm.amdgcn.wqm.i32(i32 %difference)
  %sum = add i32 %derivative, %loaded
  call void @llvm.amdgcn.exp.i32(i32 0, i32 1, i32 %sum, i32 poison, i32 poison, i32 poison, i1 true, i1 true)
  ret void
}
