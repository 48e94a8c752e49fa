; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: v_div_scale_f32 v{{\d+}}, vcc{{(_lo)?}}, v0, v1, v0
; CHECK: v_div_fmas_f32

define void @k(float %a, float %b, ptr addrspace(1) %out) {
  %both = call {float, i1} @llvm.amdgcn.div.scale.f32(float %a, float %b, i1 true)
  %scaled = extractvalue {float, i1} %both, 0
  %flag = extractvalue {float, i1} %both, 1
  %r = call float @llvm.amdgcn.div.fmas.f32(float %scaled, float %a, float %b, i1 %flag)
  store volatile float %r, ptr addrspace(1) %out
  ret void
}
