; The second quad starts a primitive of its own.
; RUN: gcn shade --mcpu gfx803 --live 0x11 --vgpr f32:2 --vgpr f32:3 --primitive f16[24]:1,10,2,20,3,30 --primitive f16[24]:1 --returned-vgprs 1 u32:0x10000
; RUN: gcn shade --mcpu gfx900 --live 0x11 --vgpr f32:2 --vgpr f32:3 --primitive f16[24]:1,10,2,20,3,30 --primitive f16[24]:1 --returned-vgprs 1 u32:0x10000
; RUN: gcn shade --mcpu gfx1030 --live 0x11 --vgpr f32:2 --vgpr f32:3 --primitive f16[24]:1,10,2,20,3,30 --primitive f16[24]:1 --returned-vgprs 1 u32:0x10000
; CHECK: v0 = 154{{.*}},12

define amdgpu_ps float @main(i32 inreg %primitives, float %i, float %j) {
  %low.first = call float @llvm.amdgcn.interp.p1.f16(float %i, i32 1, i32 0, i1 false, i32 %primitives)
  %low = call half @llvm.amdgcn.interp.p2.f16(float %low.first, float %j, i32 1, i32 0, i1 false, i32 %primitives)
  %high.first = call float @llvm.amdgcn.interp.p1.f16(float %i, i32 1, i32 0, i1 true, i32 %primitives)
  %high = call half @llvm.amdgcn.interp.p2.f16(float %high.first, float %j, i32 1, i32 0, i1 true, i32 %primitives)
  %sum = fadd half %low, %high
  %wide = fpext half %sum to float
  ret float %wide
}
