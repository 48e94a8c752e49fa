; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: m0
; CHECK: ds_append v{{\d+}} offset:8
; CHECK: ds_consume

@counters = addrspace(3) global [4 x i32] poison

define amdgpu_kernel void @k() {
  %a = call i32 @llvm.amdgcn.ds.append.p3(ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @counters, i32 2), i1 false)
  %b = call i32 @llvm.amdgcn.ds.consume.p3(ptr addrspace(3) @counters, i1 false)
  ret void
}
