; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: v_cvt_f16_f32_e32 v0.h, v1
; CHECK-NOT: v_perm
; CHECK: global_load_d16_hi_b16
; CHECK-NOT: v_perm

define <2 x half> @narrow(<2 x float> %x) {
  %r = fptrunc <2 x float> %x to <2 x half>
  ret <2 x half> %r
}

define <2 x i16> @gather(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %low = load i16, ptr addrspace(1) %p
  %high = load i16, ptr addrspace(1) %q
  %half = insertelement <2 x i16> poison, i16 %low, i32 0
  %r = insertelement <2 x i16> %half, i16 %high, i32 1
  ret <2 x i16> %r
}
