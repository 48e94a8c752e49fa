; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: s_cmp_{{lt|gt}}_f32
; CHECK: s_cselect_b32
; CHECK: v_cndmask_b32

define void @k(float inreg %s, i32 inreg %t, float %v, ptr addrspace(1) %out) {
  %uniform = fcmp olt float %s, 2.0
  %a = select i1 %uniform, i32 %t, i32 3
  %divergent = fcmp olt float %v, 2.0
  %b = select i1 %divergent, i32 %a, i32 4
  store volatile i32 %b, ptr addrspace(1) %out
  ret void
}
