; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: v_pk_mul_f16 v{{\d+}}, v0, v1 op_sel:[1,0] op_sel_hi:[0,1] neg_lo:[0,1] neg_hi:[0,1]

define void @k(<2 x half> %a, <2 x half> %b, ptr addrspace(1) %out) {
  %swapped = shufflevector <2 x half> %a, <2 x half> poison, <2 x i32> <i32 1, i32 0>
  %negated = fneg <2 x half> %b
  %r = fmul <2 x half> %swapped, %negated
  store volatile <2 x half> %r, ptr addrspace(1) %out
  ret void
}
