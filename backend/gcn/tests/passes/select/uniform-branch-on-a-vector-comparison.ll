; Only the VALU compares doubles. The branch is still scalar, on the bits of the active lanes.
; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: v_cmp_{{.*}}_f64
; CHECK-NEXT: s_and_b{{32|64}} s{{.*}}, vcc{{(_lo)?}}, exec
; CHECK-NEXT: s_cbranch_scc

define amdgpu_kernel void @k(ptr addrspace(1) %out, double %x) {
entry:
  %is_small = fcmp olt double %x, 1.0
  br i1 %is_small, label %then, label %exit
then:
  store volatile i32 1, ptr addrspace(1) %out
  br label %exit
exit:
  ret void
}
