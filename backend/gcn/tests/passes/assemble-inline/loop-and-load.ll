; The statement has a loop of its own, and leaves the wait for its load to the compiler.
; RUN: gcn run --mcpu gfx900 --global 1 --local 1 i32[1]:0 i32[]:42
; RUN: gcn run --mcpu gfx942 --global 1 --local 1 i32[1]:0 i32[]:42
; RUN: gcn run --mcpu gfx1100 --global 1 --local 1 i32[1]:0 i32[]:42
; RUN: gcn run --mcpu gfx1201 --global 1 --local 1 i32[1]:0 i32[]:42
; CHECK: :41

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %r = call {i32, i32} asm sideeffect "again:\0Aglobal_load_dword $0, $2, off\0As_sub_u32 $1, $1, 1\0As_cbranch_scc0 again", "=&v,=s,v,1,~{scc}"(ptr addrspace(1) %in, i32 3)
  %loaded = extractvalue {i32, i32} %r, 0
  %count = extractvalue {i32, i32} %r, 1
  %sum = add i32 %loaded, %count
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
