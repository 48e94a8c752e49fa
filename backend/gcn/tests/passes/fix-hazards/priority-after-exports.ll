; RUN: gcn compile --mcpu gfx1150 --filetype asm -o -
; RUN: gcn compile --mcpu gfx11-generic --filetype asm -o -
; CHECK: s_setprio 2
; CHECK-NEXT: exp mrt0
; CHECK-NEXT: exp mrt1
; CHECK-NEXT: s_setprio 0
; CHECK-NEXT: s_nop 0
; CHECK-NEXT: s_nop 0
; CHECK-NEXT: s_endpgm

define amdgpu_ps void @main(float %x) {
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %x, float poison, float poison, float poison, i1 false, i1 true)
  call void @llvm.amdgcn.exp.f32(i32 1, i32 1, float %x, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}
