; Before gfx12 the base is checked as an unsigned number on its own, so the offset folds only if that is not negative.
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: unknown:
; CHECK: v_add{{.*}}u32{{.*}} 16, v0
; CHECK: scratch_store_{{dword|b32}} v{{\d+}}, v1, off{{( sc0 sc1| dlc)?\n}}
; CHECK: known:
; CHECK: scratch_store_{{dword|b32}} v0, v1, off offset:16

define void @unknown(ptr addrspace(5) %base, i32 %x) {
  %at = getelementptr i8, ptr addrspace(5) %base, i32 16
  store i32 %x, ptr addrspace(5) %at
  ret void
}

define void @known(ptr addrspace(5) %base, i32 %x) {
  %at = getelementptr inbounds nuw i8, ptr addrspace(5) %base, i32 16
  store i32 %x, ptr addrspace(5) %at
  ret void
}
