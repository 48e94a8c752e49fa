; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK: v_add_f16_sdwa {{.*}} src0_sel:WORD_1
; CHECK: global_load_sbyte
; CHECK-NOT: v_bfe
; CHECK: global_store_short_d16_hi

define half @upper(<2 x half> %pair, half %x) {
  %high = extractelement <2 x half> %pair, i32 1
  %r = fadd half %high, %x
  ret half %r
}

define i32 @memory(ptr addrspace(1) %p, <2 x i16> %pair) {
  %byte = load i8, ptr addrspace(1) %p
  %r = sext i8 %byte to i32
  %high = extractelement <2 x i16> %pair, i32 1
  store i16 %high, ptr addrspace(1) %p
  ret i32 %r
}
