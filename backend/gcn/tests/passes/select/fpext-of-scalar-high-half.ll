; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: s_cvt_hi_f32_f16

define void @k(<2 x half> inreg %pair, ptr addrspace(1) %out) {
  %high = extractelement <2 x half> %pair, i32 1
  %wide = fpext half %high to float
  store volatile float %wide, ptr addrspace(1) %out
  ret void
}
