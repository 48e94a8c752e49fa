; M0 is set once for a run of accesses, and again after it has had another use.
; RUN: gcn compile --mcpu gfx700 --filetype asm -o -
; RUN: gcn compile --mcpu gfx803 --filetype asm -o -
; CHECK: s_mov_b32 s4, -1
; CHECK: s_mov_b32 m0, s4
; CHECK: ds_write_b32
; CHECK-NOT: m0
; CHECK: ds_write_b32
; CHECK: s_mov_b32 m0, s5
; CHECK: s_sendmsg
; CHECK: s_mov_b32 m0, s4
; CHECK: flat_store_dword

define void @f(ptr addrspace(3) %p, ptr %q) {
  store volatile i32 1, ptr addrspace(3) %p
  store volatile i32 2, ptr addrspace(3) %p
  call void @llvm.amdgcn.s.sendmsg(i32 1, i32 5)
  store volatile i32 3, ptr %q
  ret void
}
