; A has six words and B four.
; RUN: gcn compile --mcpu gfx950 --filetype asm -o -
; CHECK: v_mfma_scale_f32_16x16x128_f8f6f4 v[{{.*}}], v[0:5], v[8:11], 0, v12, v13 op_sel:[1,0,0] op_sel_hi:[0,1,0] cbsz:2 blgp:4

define void @k(<8 x i32> %a, <4 x i32> %b, i32 %x, i32 %y, ptr addrspace(1) %out) {
  %r = call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4.v8i32.v4i32(<8 x i32> %a, <4 x i32> %b, <4 x float> zeroinitializer, i32 2, i32 4, i32 1, i32 %x, i32 2, i32 %y)
  store volatile <4 x float> %r, ptr addrspace(1) %out
  ret void
}
