; The product runs in all lanes, and what follows the marker does not.
; RUN: gcn compile --mcpu gfx1100 --stop-after whole-wave
; CHECK: whole_wave V_MUL
; CHECK: STRICT_WWM
; CHECK: = V_XOR_B32

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %lane, i32 0)
  %square = mul i32 %all, %all
  %value = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %square)
  %x = xor i32 %value, %lane
  store i32 %x, ptr addrspace(1) %out
  ret void
}
