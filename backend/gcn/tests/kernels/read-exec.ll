; Clang wrote this for `__builtin_amdgcn_read_exec` until LLVM 17.
; RUN: gcn run %everywhere --global 3 --local 3 i64[1]:0
; CHECK: :7{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lanes = call i64 @llvm.read_register.i64(metadata !0)
  store i64 %lanes, ptr addrspace(1) %out
  ret void
}

!0 = !{!"exec"}
