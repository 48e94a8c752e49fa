; An input that dies is still kept out of the clobbered registers.
; RUN: gcn run --mcpu gfx900 --global 3 --local 3 i32[3]:7
; RUN: gcn run --mcpu gfx942 --global 3 --local 3 i32[3]:7
; RUN: gcn run --mcpu gfx1100 --global 3 --local 3 i32[3]:7
; RUN: gcn run --mcpu gfx1201 --global 3 --local 3 i32[3]:7
; CHECK: :0,1,2

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %same = call i32 asm "v_mov_b32 v0, 9\0Av_mov_b32 v1, 9\0Av_mov_b32 $0, $1", "=v,v,~{v0},~{v1}"(i32 %lane)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %same
  store i32 %same, ptr addrspace(1) %at
  ret void
}
