; RUN: gcn compile --filetype asm -o - --mcpu gfx900
; RUN: gcn compile --filetype asm -o - --mcpu gfx1100
; CHECK: s_mov_b32 s{{\d+}}, tuning@abs32@lo
; CHECK: table@rel32@lo
; CHECK: table@rel32@hi
; CHECK: v_{{(dual_)?}}mov_b32{{.*}}, s30

@table = internal addrspace(1) global i32 0

define {i32, ptr addrspace(1), ptr} @f() {
  %tuning = call i32 @llvm.amdgcn.reloc.constant(metadata !0)
  %caller = call ptr @llvm.returnaddress(i32 0)
  %one = insertvalue {i32, ptr addrspace(1), ptr} poison, i32 %tuning, 0
  %two = insertvalue {i32, ptr addrspace(1), ptr} %one, ptr addrspace(1) @table, 1
  %all = insertvalue {i32, ptr addrspace(1), ptr} %two, ptr %caller, 2
  ret {i32, ptr addrspace(1), ptr} %all
}

!0 = !{!"tuning"}
