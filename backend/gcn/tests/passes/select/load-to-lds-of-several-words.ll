; RUN: gcn compile --mcpu gfx950 --filetype asm -o -
; CHECK: global_load_lds_dwordx3 v[0:1], off
; CHECK: buffer_load_dwordx4 v2, s[{{.*}}], 0 offen lds

define void @f(ptr addrspace(1) %from, i32 %offset, <4 x i32> inreg %buffer, ptr addrspace(3) inreg %to) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 12, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.load.lds(<4 x i32> %buffer, ptr addrspace(3) %to, i32 16, i32 %offset, i32 0, i32 0, i32 0)
  ret void
}
