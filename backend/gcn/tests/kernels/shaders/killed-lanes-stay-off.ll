; RUN: gcn shade %graphics --live 0xf --vgpr u32:0,1,2,3 --show u32 --returned-vgprs 1 u32:2
; CHECK: return in lanes 0xc
; CHECK-NEXT: v0 = 4,5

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
