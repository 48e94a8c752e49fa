; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: v_mul_f16{{.*}}v0.h

define void @k(<2 x half> %pair, half %b, ptr addrspace(1) %out) {
  %high = extractelement <2 x half> %pair, i32 1
  %r = fmul half %high, %b
  store volatile half %r, ptr addrspace(1) %out
  ret void
}
