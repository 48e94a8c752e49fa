; RUN: gcn shade %everywhere --live 0 --vgpr f32:1,2,3,4 --returned-vgprs 1 u32:0x8300
; CHECK: return in lanes 0x7
; CHECK-NEXT: v0 = 2{{.*}},4{{.*}},6

define amdgpu_vs float @main(i32 inreg %counts, float %x) {
  %twice = fadd float %x, %x
  call void @llvm.amdgcn.init.exec.from.input(i32 %counts, i32 8)
  ret float %twice
}
