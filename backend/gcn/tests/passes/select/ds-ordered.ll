; RUN: gcn compile --mcpu gfx1030 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: ds_ordered_count v{{\d+}}, v0 offset:4868 gds

define void @k(ptr addrspace(2) inreg %p, i32 %v, ptr addrspace(1) %out) {
  %r = call i32 @llvm.amdgcn.ds.ordered.swap(ptr addrspace(2) %p, i32 %v, i32 0, i32 0, i1 false, i32 16777217, i1 true, i1 true)
  store volatile i32 %r, ptr addrspace(1) %out
  ret void
}
