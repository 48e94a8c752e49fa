; A kernel has no caller, and nothing records the frames of a function's callers.
; RUN: gcn run %everywhere --global 1 --local 1 i64[3]:-1
; CHECK: :40,0,0{{\n}}

@shared = internal addrspace(3) global [10 x i32] poison

define ptr @grandparent() {
  %address = call ptr @llvm.returnaddress(i32 1)
  ret ptr %address
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  store volatile i32 0, ptr addrspace(3) @shared
  %size = call i32 @llvm.amdgcn.groupstaticsize()
  %wide = zext i32 %size to i64
  store i64 %wide, ptr addrspace(1) %out
  %own = call ptr @llvm.returnaddress(i32 0)
  %second = getelementptr i64, ptr addrspace(1) %out, i32 1
  store ptr %own, ptr addrspace(1) %second
  %deep = call ptr @grandparent()
  %third = getelementptr i64, ptr addrspace(1) %out, i32 2
  store ptr %deep, ptr addrspace(1) %third
  ret void
}
