; A divergent image takes a waterfall loop. Only an atomic whose result is used returns it.
; RUN: gcn compile --filetype asm -o - --mcpu gfx90a
; RUN: gcn compile --filetype asm -o - --mcpu gfx1100
; CHECK: v_readfirstlane_b32
; CHECK: image_atomic_cmpswap v[{{\d+:\d+}}], {{.*}} dmask:0x3 {{.*}}glc
; CHECK: image_atomic_add {{.*}}unorm{{\n}}

define void @f(<8 x i32> %image, i32 %x, i32 %new) {
  %old = call i32 @llvm.amdgcn.image.atomic.cmpswap.1d.i32.i32(i32 %new, i32 0, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %unused = call i32 @llvm.amdgcn.image.atomic.add.1d.i32.i32(i32 %old, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret void
}
