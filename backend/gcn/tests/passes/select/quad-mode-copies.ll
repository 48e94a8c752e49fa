; `softwqm` asks for no helpers, `strict.wqm` has whole quads for its own source, and `wqm` from the start.
; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: soft:
; CHECK-NOT: s_wqm
; CHECK: strict:
; CHECK: s_wqm_b{{..}} exec
; CHECK: v_add_f32
; CHECK: s_mov_b{{..}} exec
; CHECK: whole:
; CHECK-NEXT: s_mov_b{{.*}}, exec
; CHECK-NEXT: s_wqm_b{{..}} exec
; CHECK: v_add_f32

define amdgpu_ps float @soft(float %x) {
  %twice = fadd float %x, %x
  %copy = call float @llvm.amdgcn.softwqm.f32(float %twice)
  ret float %copy
}

define amdgpu_cs float @strict(float %x) {
  %twice = fadd float %x, %x
  %copy = call float @llvm.amdgcn.strict.wqm.f32(float %twice)
  ret float %copy
}

define amdgpu_ps float @whole(float %x) {
  %twice = fadd float %x, %x
  %copy = call float @llvm.amdgcn.wqm.f32(float %twice)
  ret float %copy
}
