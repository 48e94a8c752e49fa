; RUN: gcn run %everywhere --global 2 --local 2 i64[2]:0
; CHECK: :5000000017,5000000019{{\n}}

define internal i64 @sum(i32 %first, ...) noinline {
  %list = alloca ptr, addrspace(5)
  %copy = alloca ptr, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %list to ptr
  %again = addrspacecast ptr addrspace(5) %copy to ptr
  call void @llvm.va_start.p0(ptr %flat)
  call void @llvm.va_copy.p0(ptr %again, ptr %flat)
  %a = va_arg ptr %flat, i32
  %b = va_arg ptr %flat, i64
  %c = va_arg ptr %flat, double
  %d = va_arg ptr %again, i32
  call void @llvm.va_end.p0(ptr %flat)
  %whole = fptosi double %c to i32
  %s1 = add i32 %first, %a
  %s2 = add i32 %s1, %whole
  %s3 = add i32 %s2, %d
  %wide = zext i32 %s3 to i64
  %all = add i64 %wide, %b
  ret i64 %all
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %sum = call i64 (i32, ...) @sum(i32 10, i32 %id, i64 5000000000, double 7.5)
  %at = getelementptr i64, ptr addrspace(1) %out, i32 %id
  store i64 %sum, ptr addrspace(1) %at
  ret void
}
