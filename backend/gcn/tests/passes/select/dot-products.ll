; The bytes are -1, 2, 0, 0 and 3, 4, 0, 0. The second sum saturates.
; RUN: gcn run --mcpu gfx906 --global 1 --local 1 i32:767 i32:1027 i32[1]:0
; RUN: gcn run --mcpu gfx942 --global 1 --local 1 i32:767 i32:1027 i32[1]:0
; RUN: gcn run --mcpu gfx1030 --global 1 --local 1 i32:767 i32:1027 i32[1]:0
; RUN: gcn run --mcpu gfx1100 --global 1 --local 1 i32:767 i32:1027 i32[1]:0
; RUN: gcn run --mcpu gfx1201 --global 1 --local 1 i32:767 i32:1027 i32[1]:0
; CHECK: :104

define amdgpu_kernel void @k(i32 %a, i32 %b, ptr addrspace(1) %out) {
  %signed = call i32 @llvm.amdgcn.sdot4(i32 %a, i32 %b, i32 100, i1 false)
  %unsigned = call i32 @llvm.amdgcn.udot4(i32 %a, i32 %b, i32 -5, i1 true)
  %r = add i32 %signed, %unsigned
  store i32 %r, ptr addrspace(1) %out
  ret void
}
