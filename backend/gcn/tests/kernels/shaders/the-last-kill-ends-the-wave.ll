; The hardware waits for an export, so there is one of nothing, and the epilog is not reached.
; RUN: gcn shade %graphics --live 0xf --vgpr u32:0,1,2,3 u32:9
; CHECK: export {{null|mrt0}} done in lanes 0x0
; CHECK-NOT: return

define amdgpu_ps float @main(i32 inreg %rounds, i32 %lane) {
entry:
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %stays = icmp ne i32 %round, %lane
  call void @llvm.amdgcn.kill(i1 %stays)
  %next = add i32 %round, 1
  %goes_on = icmp ult i32 %next, %rounds
  br i1 %goes_on, label %loop, label %exit
exit:
  %sum = add i32 %next, %lane
  %bits = bitcast i32 %sum to float
  ret float %bits
}
