; RUN: not gcn compile --mcpu gfx700 --filetype asm -o -
; CHECK: unsupported: `llvm.amdgcn.update.dpp`{{.*}} it has no DPP

define i32 @f(i32 %x) {
  %swapped = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %x, i32 177, i32 15, i32 15, i1 false)
  ret i32 %swapped
}
