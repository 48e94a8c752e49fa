; The cache policy and the format are rendered as modifiers.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: buffer_load_d16_format_xy v{{\d+}}, v0, s[0:3], 0 idxen offset:8 glc slc
; CHECK: tbuffer_store_format_x v{{\d+}}, v0, s[0:3], 0 format:[BUF_FMT_32_FLOAT] offen

define void @k(<4 x i32> inreg %buffer, i32 %i) {
  %r = call <2 x half> @llvm.amdgcn.struct.buffer.load.format.v2f16(<4 x i32> %buffer, i32 %i, i32 8, i32 0, i32 3)
  %bits = bitcast <2 x half> %r to float
  call void @llvm.amdgcn.raw.tbuffer.store.f32(float %bits, <4 x i32> %buffer, i32 %i, i32 0, i32 22, i32 0)
  ret void
}
