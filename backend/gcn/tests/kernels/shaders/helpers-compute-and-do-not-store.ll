; Lane 1 is the only one that is live. Its neighbour loads and multiplies for it, but neither stores nor counts.
; RUN: gcn shade %graphics --live 2 --vgpr u32:0,1,2,3 --show u32 u32[]:10,20,30,40 u32[4]:0 u32[1]:0
; NOT-ON: gfx700
; CHECK: export mrt0 done in lanes 0x2
; CHECK-NEXT: x = 4294967266
; CHECK-NEXT: argument 1 = u32[4]:0,60,0,0
; CHECK-NEXT: argument 2 = u32[1]:1

define amdgpu_ps void @main(ptr addrspace(1) inreg %in, ptr addrspace(1) inreg %out, ptr addrspace(1) inreg %count, i32 %lane) {
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %loaded = load i32, ptr addrspace(1) %from
  %x = mul i32 %loaded, 3
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %x, ptr addrspace(1) %to
  %old = atomicrmw add ptr addrspace(1) %count, i32 1 monotonic
  %beside = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %x, i32 177, i32 15, i32 15, i1 true)
  %difference = sub i32 %beside, %x
  %derivative = call i32 @llvm.amdgcn.wqm.i32(i32 %difference)
  call void @llvm.amdgcn.exp.i32(i32 0, i32 1, i32 %derivative, i32 poison, i32 poison, i32 poison, i1 true, i1 true)
  ret void
}
