; The shortest encodings take a constant of 64 bits whole. Two moves of its words become one.
; RUN: gcn compile --mcpu gfx1250 --filetype asm -o -
; CHECK: v_mul_f64_e32 v[0:1], 0x3fb999999999999a, v[0:1]
; CHECK: s_add_nc_u64 s[{{.*}}], s[{{.*}}], 0x123456789a
; CHECK: s_mov_b64 s[{{.*}}], 0x3fb999999999999a
; CHECK: v_mov_b64_e32 v[0:1], 0x123456789a

define double @vector(double %x) {
  %product = fmul double %x, 0.1
  ret double %product
}

define i64 @scalar(i64 inreg %x) {
  %sum = add i64 %x, u0x123456789a
  ret i64 %sum
}

define double @long_encoding(double %x, double %y) {
  %negated = fneg double %y
  %sum = call double @llvm.fma.f64(double %x, double 0.1, double %negated)
  ret double %sum
}

define i64 @assembly() {
  %constant = call i64 asm "v_mov_b64 $0, $1", "=v,i"(i64 u0x123456789a)
  ret i64 %constant
}
