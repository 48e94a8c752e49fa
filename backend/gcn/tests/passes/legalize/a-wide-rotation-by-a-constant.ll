; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK-NOT: _b64 v
; CHECK: v_alignbit_b32
; CHECK-NEXT: v_alignbit_b32
; CHECK-NOT: _b64 v

define i64 @f(i64 %x) {
  %r = call i64 @llvm.fshl.i64(i64 %x, i64 %x, i64 13)
  ret i64 %r
}
