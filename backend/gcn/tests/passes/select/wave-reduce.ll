; RUN: gcn run --mcpu gfx900 --global 4 --local 4 i32[1]:0
; RUN: gcn run --mcpu gfx942 --global 4 --local 4 i32[1]:0
; RUN: gcn run --mcpu gfx1100 --global 4 --local 4 i32[1]:0
; RUN: gcn run --mcpu gfx1201 --global 4 --local 4 i32[1]:0
; CHECK: :54

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %more = add i32 %lane, 3
  %sum = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %more, i32 0)
  %least = call i32 @llvm.amdgcn.wave.reduce.umin.i32(i32 %more, i32 0)
  %r = mul i32 %sum, %least
  store i32 %r, ptr addrspace(1) %out
  ret void
}
