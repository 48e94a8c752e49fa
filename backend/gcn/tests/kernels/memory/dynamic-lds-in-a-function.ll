; The function and the kernel agree on where the dynamic LDS is, and that is beyond the kernel's own variable.
; RUN: gcn run %everywhere --kernel k --global 1 --local 1 --dynamic-lds 4 i32[2]:0
; CHECK: :5,7{{\n}}

@dynamic = external addrspace(3) global [0 x i32]
@own = internal addrspace(3) global i32 poison

define void @write() {
  store i32 7, ptr addrspace(3) @dynamic
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  store i32 5, ptr addrspace(3) @own
  call void @write()
  %first = load i32, ptr addrspace(3) @own
  %second = load i32, ptr addrspace(3) @dynamic
  %next = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %first, ptr addrspace(1) %out
  store i32 %second, ptr addrspace(1) %next
  ret void
}
