; It is read only in a later block, which must not make it seem dead.
; RUN: gcn shade %graphics --live 0x7 --vgpr u32:0,1,2,3 --show u32
; CHECK: export mrt0 in lanes 0x4
; CHECK-NEXT: x = 14

define amdgpu_ps void @main(i32 %x) {
entry:
  %stays = icmp ne i32 %x, 0
  call void @llvm.amdgcn.kill(i1 %stays)
  %product = mul i32 %x, 7
  %is_two = icmp eq i32 %x, 2
  br i1 %is_two, label %then, label %exit
then:
  %color = bitcast i32 %product to float
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %color, float poison, float poison, float poison, i1 false, i1 true)
  br label %exit
exit:
  call void @llvm.amdgcn.exp.f32(i32 1, i32 1, float 0.0, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}
