; RUN: gcn run --mcpu gfx90a --global 3 --local 3 i32[3]:7
; RUN: gcn run --mcpu gfx942 --global 3 --local 3 i32[3]:7
; CHECK: :0,1,2

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %moved = call i32 asm "v_accvgpr_mov_b32 $0, $1", "=a,a"(i32 %lane)
  %out.at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %moved, ptr addrspace(1) %out.at
  ret void
}
