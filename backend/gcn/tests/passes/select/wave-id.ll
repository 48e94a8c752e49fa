; RUN: gcn run --mcpu gfx1201 --global 96 --local 96 i32[3]:9
; CHECK: :0,1,2

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.wave.id()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %at
  ret void
}
