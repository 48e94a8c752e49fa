; RUN: gcn shade %graphics --live 0x1 --vgpr u32:1,2,3,4 --show u32
; CHECK: export mrt0 done in lanes 0x1
; CHECK-NEXT: x = 7
; CHECK-NEXT: y = 200

define amdgpu_ps void @main(i32 %x) {
  %u = mul i32 %x, 7
  %v = mul i32 %x, 100
  %s = bitcast i32 %u to float
  %t = bitcast i32 %v to float
  %texel = call <2 x float> @llvm.amdgcn.image.sample.2d.v2f32.f32(i32 12, float %s, float %t, <8 x i32> zeroinitializer, <4 x i32> zeroinitializer, i1 false, i32 0, i32 0)
  %across = extractelement <2 x float> %texel, i32 0
  %down = extractelement <2 x float> %texel, i32 1
  call void @llvm.amdgcn.exp.f32(i32 0, i32 3, float %across, float %down, float poison, float poison, i1 true, i1 true)
  ret void
}
