; WAVE32: the matrices have other types in wave64, as in `matrices-in-wave64.ll`.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: v_wmma_f16_16x16x16_f16 v[8:15], v[0:7], v[0:7], v[8:15] op_sel:[0,0,1]

define void @k(<16 x half> %a, <16 x half> %c, ptr addrspace(1) %out) {
  %r = call <16 x half> @llvm.amdgcn.wmma.f16.16x16x16.f16.tied.v16f16.v16f16(<16 x half> %a, <16 x half> %a, <16 x half> %c, i1 true)
  store volatile <16 x half> %r, ptr addrspace(1) %out
  ret void
}
