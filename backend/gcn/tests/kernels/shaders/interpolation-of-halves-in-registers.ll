; The parameters are in lanes that are not live.
; RUN: gcn shade --mcpu gfx1100 --live 0x11 --vgpr f32:2 --vgpr f32:3 --primitive f16[24]:1,10,2,20,3,30 --primitive f16[24]:1 --returned-vgprs 1 u32:0x10000
; RUN: gcn shade --mcpu gfx1100 --mattr +wavefrontsize64 -O0 --live 0x11 --vgpr f32:2 --vgpr f32:3 --primitive f16[24]:1,10,2,20,3,30 --primitive f16[24]:1 --returned-vgprs 1 u32:0x10000
; RUN: gcn shade --mcpu gfx1201 --live 0x11 --vgpr f32:2 --vgpr f32:3 --primitive f16[24]:1,10,2,20,3,30 --primitive f16[24]:1 --returned-vgprs 1 u32:0x10000
; CHECK: v0 = 154{{.*}},12

define amdgpu_ps float @main(i32 inreg %primitives, float %i, float %j) {
  %parameters = call float @llvm.amdgcn.lds.param.load(i32 1, i32 0, i32 %primitives)
  %low.first = call float @llvm.amdgcn.interp.inreg.p10.f16(float %parameters, float %i, float %parameters, i1 false)
  %low = call half @llvm.amdgcn.interp.inreg.p2.f16(float %parameters, float %j, float %low.first, i1 false)
  %high.first = call float @llvm.amdgcn.interp.inreg.p10.f16(float %parameters, float %i, float %parameters, i1 true)
  %high = call half @llvm.amdgcn.interp.inreg.p2.f16(float %parameters, float %j, float %high.first, i1 true)
  %sum = fadd half %low, %high
  %wide = fpext half %sum to float
  ret float %wide
}
