; WAVE32: the matrices have other types in wave64, as in `matrices-in-wave64.ll`.
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: v_swmmac_f32_16x16x32_f16 v[0:7], v[8:11], v[12:19], v20 index_key:1

define void @k(<8 x float> %c, <8 x half> %a, <16 x half> %b, <2 x i16> %indices, ptr addrspace(1) %out) {
  %index = extractelement <2 x i16> %indices, i32 1
  %r = call <8 x float> @llvm.amdgcn.swmmac.f32.16x16x32.f16.v8f32.v8f16.v16f16.i16(<8 x half> %a, <16 x half> %b, <8 x float> %c, i16 %index)
  store volatile <8 x float> %r, ptr addrspace(1) %out
  ret void
}
