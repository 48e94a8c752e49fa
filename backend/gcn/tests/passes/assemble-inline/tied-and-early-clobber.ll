; The first output starts as an input, and the second is written before the last input is read.
; RUN: gcn run --mcpu gfx900 --global 3 --local 3 i32[3]:0
; RUN: gcn run --mcpu gfx942 --global 3 --local 3 i32[3]:0
; RUN: gcn run --mcpu gfx1100 --global 3 --local 3 i32[3]:0
; RUN: gcn run --mcpu gfx1201 --global 3 --local 3 i32[3]:0
; CHECK: :74,331,588

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %other = add i32 %lane, 10
  %both = call {i32, i32} asm "v_mov_b32 $1, $4\0Av_or_b32 $1, $1, $3\0Av_lshlrev_b32 $0, 8, $0", "=v,=&v,0,v,i"(i32 %lane, i32 %other, i32 64)
  %a = extractvalue {i32, i32} %both, 0
  %b = extractvalue {i32, i32} %both, 1
  %sum = add i32 %a, %b
  %out.at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %sum, ptr addrspace(1) %out.at
  ret void
}
