; The structurizer's instructions overwrite SCC, so a condition that lives across them must leave it and come back.
; RUN: gcn compile --mcpu gfx1100 -O0 --filetype asm -o -
; CHECK: s_cmp_lt_u32
; CHECK: s_cselect_b32 s{{[0-9]+}}, 1, 0
; CHECK: s_and_b32 exec_lo
; CHECK: s_cmp_lg_u32
; CHECK: s_cselect_b32

define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %u = icmp ult i32 %n, 7
  %d = icmp ult i32 %id, 3
  br i1 %d, label %a, label %b
a:
  %s = select i1 %u, i32 %n, i32 77
  store i32 %s, ptr addrspace(1) %p
  br label %b
b:
  ret void
}
