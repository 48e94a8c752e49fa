; With TFE the result has one more word, and a failed access writes only that.
; RUN: gcn compile --filetype asm -o - --mcpu gfx900
; RUN: gcn compile --filetype asm -o - --mcpu gfx1030
; CHECK: v_mov_b32{{.*}}, 0
; CHECK: v_mov_b32{{.*}}, 0
; CHECK: image_load v{{\[\d+:\d+\]}}, {{.*}} dmask:0x1 {{.*}}tfe

define {float, i32} @f(<8 x i32> inreg %image, i32 %x) {
  %texel = call {float, i32} @llvm.amdgcn.image.load.1d.sl_f32i32s.i32(i32 1, i32 %x, <8 x i32> %image, i32 1, i32 0)
  ret {float, i32} %texel
}
