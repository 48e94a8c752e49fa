; Lane 0 is demoted in a branch of its own. Lane 1 then still has a neighbour, and sees that it is not live.
; RUN: gcn shade %graphics --live 3 --vgpr u32:0,1,2,3 --show u32
; NOT-ON: gfx700
; CHECK: export mrt0 done in lanes 0x2
; CHECK-NEXT: x = 99

define amdgpu_ps void @main(i32 %lane) {
entry:
  %is_first = icmp eq i32 %lane, 0
  br i1 %is_first, label %demote, label %join
demote:
  call void @llvm.amdgcn.wqm.demote(i1 false)
  br label %join
join:
  %is_live = call i1 @llvm.amdgcn.live.mask()
  %x = select i1 %is_live, i32 %lane, i32 100
  %beside = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %x, i32 177, i32 15, i32 15, i1 true)
  %difference = sub i32 %beside, %x
  %derivative = call i32 @llvm.amdgcn.wqm.i32(i32 %difference)
  call void @llvm.amdgcn.exp.i32(i32 0, i32 1, i32 %derivative, i32 poison, i32 poison, i32 poison, i1 true, i1 true)
  ret void
}
