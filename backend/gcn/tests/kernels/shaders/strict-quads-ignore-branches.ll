; Only lane 1 takes the branch. Lane 0 loads for it all the same, and the other quads, which would fault, do not.
; RUN: gcn shade %everywhere --live 0x3 --vgpr u32:0,1,2,3,999,999,999,999 --show u32 --returned-vgprs 1 u32[]:50,20,0,0
; NOT-ON: gfx700
; CHECK: v0 = 0,30

define amdgpu_ps float @main(ptr addrspace(1) inreg %in, i32 %lane) {
entry:
  %is_second = icmp eq i32 %lane, 1
  br i1 %is_second, label %then, label %join
then:
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %x = load i32, ptr addrspace(1) %from
  %beside = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %x, i32 177, i32 15, i32 15, i1 true)
  %difference = sub i32 %beside, %x
  %derivative = call i32 @llvm.amdgcn.strict.wqm.i32(i32 %difference)
  br label %join
join:
  %result = phi i32 [ %derivative, %then ], [ %lane, %entry ]
  %bits = bitcast i32 %result to float
  ret float %bits
}
