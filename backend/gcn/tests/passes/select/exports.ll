; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1030 --filetype asm -o -
; CHECK: exp pos0 v0, off, v1, off{{\n}}
; CHECK-NOT: s_waitcnt
; CHECK: exp mrt1 v0, v0, v1, v1 done compr vm

define amdgpu_vs void @main(float %x, float %y) {
  call void @llvm.amdgcn.exp.f32(i32 12, i32 5, float %x, float %x, float %y, float %y, i1 false, i1 false)
  %low = bitcast float %x to <2 x half>
  %high = bitcast float %y to <2 x half>
  call void @llvm.amdgcn.exp.compr.v2f16(i32 1, i32 15, <2 x half> %low, <2 x half> %high, i1 true, i1 true)
  ret void
}
