; An index that differs by lane goes into a VGPR, and its constant term into the instruction.
; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1030 --filetype asm -o -
; CHECK: buffer_store_dword v{{\d+}}, v{{\d+}}, s[0:3], 0 offen offset:8

define void @f(i32 %index) {
  %array = alloca [64 x i32], addrspace(5)
  %any = getelementptr inbounds nuw i32, ptr addrspace(5) %array, i32 %index
  %further = getelementptr inbounds nuw i32, ptr addrspace(5) %any, i32 2
  store volatile i32 %index, ptr addrspace(5) %further
  ret void
}
