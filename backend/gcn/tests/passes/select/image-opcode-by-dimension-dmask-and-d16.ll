; The modifiers say what the intrinsic's name and types do.
; RUN: gcn compile --filetype asm -o - --mcpu gfx1030
; RUN: gcn compile --filetype asm -o - --mcpu gfx1100
; RUN: gcn compile --filetype asm -o - --mcpu gfx1201
; CHECK: image_load v{{\[\d+:\d+\]}}, {{.*}} dmask:0x5 dim:SQ_RSRC_IMG_2D_ARRAY
; CHECK: image_store_mip v{{\[\d+:\d+\]}}, {{.*}} dmask:0xf dim:SQ_RSRC_IMG_1D {{.*}}a16 d16

define void @f(<8 x i32> inreg %image, i32 %x, i32 %y, i32 %slice, i16 %s, i16 %mip) {
  %texel = call <2 x float> @llvm.amdgcn.image.load.2darray.v2f32.i32(i32 5, i32 %x, i32 %y, i32 %slice, <8 x i32> %image, i32 0, i32 0)
  %halves = bitcast <2 x float> %texel to <4 x half>
  call void @llvm.amdgcn.image.store.mip.1d.v4f16.i16(<4 x half> %halves, i32 15, i16 %s, i16 %mip, <8 x i32> %image, i32 0, i32 0)
  ret void
}
