; The result is written early, so it cannot stay in the registers of A.
; WAVE32: the matrices have other types in wave64, as in `matrices-in-wave64.ll`.
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: v_swmmac_f16_16x16x32_f16 v[{{[1-9].*}}], v[0:3], v[4:11], v12

define void @k(<8 x half> %a, <16 x half> %b, i16 %index, ptr addrspace(1) %out) {
  %r = call <8 x half> @llvm.amdgcn.swmmac.f16.16x16x32.f16.v8f16.v8f16.v16f16.i16(<8 x half> %a, <16 x half> %b, <8 x half> %a, i16 %index)
  store volatile <8 x half> %r, ptr addrspace(1) %out
  ret void
}
