; Only a flat access that cannot reach scratch memory stays whole.
; RUN: gcn compile --mcpu gfx700 --filetype asm -o -
; RUN: gcn compile --mcpu gfx803 --filetype asm -o -
; CHECK: flat_store_dword v
; CHECK: flat_store_dword v
; CHECK: flat_store_dwordx2 v

define void @anywhere(ptr %p, i64 %x) {
  store i64 %x, ptr %p
  ret void
}

define void @elsewhere(ptr %p, i64 %x) {
  store i64 %x, ptr %p, !noalias.addrspace !0
  ret void
}

!0 = !{i32 5, i32 6}
