; The runtime fills the parameters that stand for hidden arguments. The first two count the workgroups.
; RUN: gcn run %everywhere --global 3,2 --local 1,1 i32[1]:0 i32:100
; CHECK: :106{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) inreg %out, i32 inreg %base, i32 inreg "amdgpu-hidden-argument" %x,
                             i32 inreg "amdgpu-hidden-argument" %y) {
  %groups = mul i32 %x, %y
  %sum = add i32 %groups, %base
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
