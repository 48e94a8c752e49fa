; The emulator takes both entries. The last explicit argument is beyond the user SGPRs.
; RUN: gcn run %everywhere --global 2 --local 1 i32[2]:0 i8:3 i16:20 i64:100 hex:000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000e8030000
; CHECK: :1123,1123{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) inreg %out, i8 inreg %a, i16 inreg %b, i64 inreg %c, <16 x i32> inreg %d) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %wide_a = zext i8 %a to i32
  %wide_b = zext i16 %b to i32
  %low_c = trunc i64 %c to i32
  %last = extractelement <16 x i32> %d, i32 15
  %ab = add i32 %wide_a, %wide_b
  %cd = add i32 %low_c, %last
  %sum = add i32 %ab, %cd
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %group
  store i32 %sum, ptr addrspace(1) %at
  ret void
}
