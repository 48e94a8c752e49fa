; M0 has the part of the resource number that is not constant.
; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx90a --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1030 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: s_mov_b32 m0,
; CHECK: ds_gws_init v{{\d+}} offset:3 gds
; CHECK: s_waitcnt
; CHECK: s_mov_b32 m0, s
; CHECK: ds_gws_sema_v gds

define void @k(i32 %unused, i32 %count, i32 inreg %id) {
  call void @llvm.amdgcn.ds.gws.init(i32 %count, i32 3)
  call void @llvm.amdgcn.ds.gws.sema.v(i32 %id)
  ret void
}
