; RUN: gcn compile --mcpu gfx950 --filetype asm -o -
; CHECK: global_load_lds_dword
; CHECK: global_load_lds_dword
; CHECK: global_load_lds_dword
; CHECK-NOT: vmcnt(0)
; CHECK: s_waitcnt vmcnt(2)
; CHECK-NOT: vmcnt(0)
; CHECK: ds_read_b32
; CHECK: s_waitcnt vmcnt(0)
; CHECK: ds_read_b32

define i32 @f(ptr addrspace(1) %p, ptr addrspace(3) inreg %lds) {
  call void @llvm.amdgcn.global.load.async.lds(ptr addrspace(1) %p, ptr addrspace(3) %lds, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.asyncmark()
  call void @llvm.amdgcn.global.load.async.lds(ptr addrspace(1) %p, ptr addrspace(3) %lds, i32 4, i32 256, i32 0)
  call void @llvm.amdgcn.global.load.async.lds(ptr addrspace(1) %p, ptr addrspace(3) %lds, i32 4, i32 512, i32 0)
  call void @llvm.amdgcn.asyncmark()
  call void @llvm.amdgcn.wait.asyncmark(i16 1)
  %first = load i32, ptr addrspace(3) %lds
  call void @llvm.amdgcn.wait.asyncmark(i16 0)
  %later = getelementptr i8, ptr addrspace(3) %lds, i32 256
  %second = load i32, ptr addrspace(3) %later
  %sum = add i32 %first, %second
  ret i32 %sum
}
