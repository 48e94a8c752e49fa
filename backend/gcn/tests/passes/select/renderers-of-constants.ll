; A count of trailing ones, an exponent, a negation, a boolean, the bits of a float, and a cache policy.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: v_bfe_u32 v0, v0, 3, 5
; CHECK: v_lshlrev_b32_e32 v0, 6, v0
; CHECK: v_add_nc_u32_e32 v0, -9, v0
; CHECK: v_cndmask_b32_e64 v0, 0, -1
; CHECK: v_mul_f32_e32 v0, 0x40400000, v0
; CHECK: buffer_load_b32 {{.*}} glc slc

define i32 @field(i32 %x) {
  %shifted = lshr i32 %x, 3
  %r = and i32 %shifted, 31
  ret i32 %r
}

define i32 @power(i32 %x) {
  %r = mul i32 %x, 64
  ret i32 %r
}

define i32 @difference(i32 %x) {
  %r = sub i32 %x, 9
  ret i32 %r
}

define i32 @truth(i32 %x) {
  %is = icmp eq i32 %x, 5
  %r = sext i1 %is to i32
  ret i32 %r
}

define float @triple(float %x) {
  %r = fmul float %x, 3.0
  ret float %r
}

define i32 @policy(ptr addrspace(8) inreg %buffer, i32 %at) {
  %r = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %at, i32 0, i32 3)
  ret i32 %r
}
