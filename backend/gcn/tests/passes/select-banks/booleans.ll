; A divergent boolean is a lane mask, and a uniform one a scalar.
; RUN: gcn compile --mcpu gfx1100 --stop-after select-banks
; CHECK: :sgpr(i1) = G_ULT
; CHECK: :vcc(i1) = G_ULT

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %uniform = icmp ult i32 %n, 9
  %bound = select i1 %uniform, i32 3, i32 5
  %divergent = icmp ult i32 %lane, %bound
  %x = select i1 %divergent, i32 %n, i32 6
  store i32 %x, ptr addrspace(1) %out
  ret void
}
