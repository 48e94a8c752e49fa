; WAVE32: the matrices have other types in wave64, as in `matrices-in-wave64.ll`.
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: v_wmma_f32_16x16x16_f16 {{.*}} neg_lo:[1,0,0] neg_hi:[1,0,1]

define void @k(<8 x half> %a, <8 x half> %b, <8 x float> %c, ptr addrspace(1) %out) {
  %negated = fneg <8 x half> %a
  %magnitude = call <8 x float> @llvm.fabs.v8f32(<8 x float> %c)
  %r = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16(<8 x half> %negated, <8 x half> %b, <8 x float> %magnitude)
  store volatile <8 x float> %r, ptr addrspace(1) %out
  ret void
}
