; The VGPR that is added to a scalar base has a sign, so an index of 2^31 or more cannot go there.
; RUN: gcn compile --mcpu gfx1250 --filetype asm -o -
; CHECK: global_load_b32 v{{[0-9]+}}, v{{[0-9]+}}, s[{{.*}}] scale_offset
; CHECK: global_store_b32 v[{{.*}}], v{{[0-9]+}}, off

define amdgpu_kernel void @k(ptr addrspace(1) %data, i32 %back) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %index = sub i32 %id, %back
  %from = getelementptr i32, ptr addrspace(1) %data, i32 %index
  %word = load i32, ptr addrspace(1) %from
  %offset = zext i32 %word to i64
  %to = getelementptr i8, ptr addrspace(1) %data, i64 %offset
  store i32 %id, ptr addrspace(1) %to
  ret void
}
