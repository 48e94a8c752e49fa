; GLC asks for the old value. The bit for swizzling, 8, is no cache policy.
; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: buffer_atomic_add{{.*}} offen{{\n}}
; CHECK: buffer_atomic_add{{.*}} offen glc{{\n}}
; CHECK: buffer_store_{{dword|b32}} {{.*}} offen slc{{\n}}

define void @f(i32 %x, ptr addrspace(8) inreg %buffer) {
  %unread = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 %x, ptr addrspace(8) %buffer, i32 %x, i32 0, i32 0)
  %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 %x, ptr addrspace(8) %buffer, i32 %x, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %old, ptr addrspace(8) %buffer, i32 %x, i32 0, i32 10)
  ret void
}
