; The caller has a frame of its own to give up before it jumps.
; RUN: gcn run %everywhere --global 3 --local 3 i32[3]:-1
; CHECK: :0,31,62{{\n}}

define i32 @scaled(i32 %a, i32 %b) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %product = mul i32 %a, %b
  %sum = add i32 %product, %lane
  ret i32 %sum
}

define i32 @swapped(i32 %a, i32 %b) {
  %first = call i32 @scaled(i32 %a, i32 2)
  %result = musttail call i32 @scaled(i32 %b, i32 %first)
  ret i32 %result
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %result = tail call i32 @swapped(i32 %lane, i32 10)
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; With every input kept across the first call, `swapped` needs more SGPRs than llc's kernels assume of an outside callee.
attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-dispatch-id"
                  "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-lds-kernel-id" }
