; RUN: not gcn compile --mcpu gfx900 --filetype asm -o -
; CHECK: unsupported: `llvm.amdgcn.sdot4`
; CHECK: gfx900

define void @k(i32 %a, ptr addrspace(1) %out) {
  %r = call i32 @llvm.amdgcn.sdot4(i32 %a, i32 %a, i32 0, i1 false)
  store volatile i32 %r, ptr addrspace(1) %out
  ret void
}
