; On CDNA a vector tuple starts at an even register.
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK-NOT: v[{{[0-9]*[13579]}}:
; CHECK: s_endpgm

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <3 x i32>, ptr addrspace(1) %out, i32 %lane
  %a = load volatile <3 x i32>, ptr addrspace(1) %at
  %b = load volatile <3 x i32>, ptr addrspace(1) %at
  store volatile <3 x i32> %a, ptr addrspace(1) %at
  store volatile <3 x i32> %b, ptr addrspace(1) %at
  ret void
}
