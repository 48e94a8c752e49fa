; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx950 --filetype asm -o -
; CHECK: v_smfmac_f32_16x16x32_f16 v[0:3], v[4:5], v[6:9], v10 cbsz:1 abid:2

define void @k(<4 x float> %c, <4 x half> %a, <8 x half> %b, i32 %index, ptr addrspace(1) %out) {
  %r = call <4 x float> @llvm.amdgcn.smfmac.f32.16x16x32.f16(<4 x half> %a, <8 x half> %b, <4 x float> %c, i32 %index, i32 1, i32 2)
  store volatile <4 x float> %r, ptr addrspace(1) %out
  ret void
}
