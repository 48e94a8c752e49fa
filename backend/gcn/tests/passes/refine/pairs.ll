; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK: v_pk_mul_f32 v[0:1], v[0:1], v[2:3] op_sel:[0,1]{{\n}}
; CHECK: ds_read2st64_b32 v[0:1], v0 offset1:16
; CHECK: v_mad_u64_u32
; CHECK-NOT: v_mul_hi

define <2 x float> @floats(float %a, float %b, float %unused, float %factor) {
  %x = fmul float %a, %factor
  %y = fmul float %b, %factor
  %half = insertelement <2 x float> poison, float %x, i32 0
  %r = insertelement <2 x float> %half, float %y, i32 1
  ret <2 x float> %r
}

define i32 @lds(ptr addrspace(3) %p) {
  %far = getelementptr i32, ptr addrspace(3) %p, i32 1024
  %a = load i32, ptr addrspace(3) %p
  %b = load i32, ptr addrspace(3) %far
  %r = xor i32 %a, %b
  ret i32 %r
}

define i64 @product(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %r = mul i64 %x, %y
  ret i64 %r
}
