; RUN: gcn compile --mcpu gfx942 --stop-after select-banks
; CHECK: :sgpr(i32) = G_MUL
; CHECK: :vgpr(i32) = G_XOR

define amdgpu_kernel void @k(i32 %a, ptr addrspace(1) %out) {
  %square = mul i32 %a, %a
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %mixed = xor i32 %square, %lane
  store i32 %mixed, ptr addrspace(1) %out
  ret void
}
