; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx90a --filetype asm -o -
; RUN: gcn compile --mcpu gfx1030 --filetype asm -o -
; CHECK: s_mov_b32 m0,
; CHECK: global_load_ubyte v[0:1], off lds
; CHECK: global_load_ushort v[0:1], off offset:2 lds
; CHECK: buffer_load_dword v{{.*}}, 0 idxen {{.*}}lds

define void @f(ptr addrspace(1) %from, i32 %index, ptr addrspace(8) inreg %buffer, ptr addrspace(3) inreg %to) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 1, i32 0, i32 0)
  call void @llvm.amdgcn.load.to.lds.p1(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 2, i32 2, i32 0)
  call void @llvm.amdgcn.struct.ptr.buffer.load.lds(ptr addrspace(8) %buffer, ptr addrspace(3) %to, i32 4, i32 %index, i32 0, i32 0, i32 0, i32 0)
  ret void
}
