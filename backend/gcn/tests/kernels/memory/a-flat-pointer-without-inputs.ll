; The attributes are true from gfx9 on. Before, the callee needs the queue all the same.
; RUN: gcn run %everywhere --global 1 --local 1 i32[1]:0
; CHECK: :7

@slot = addrspace(3) global i32 poison

define internal void @set(ptr addrspace(3) %p) noinline #0 {
  %flat = addrspacecast ptr addrspace(3) %p to ptr
  store volatile i32 7, ptr %flat
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) #0 {
  call void @set(ptr addrspace(3) @slot)
  %x = load i32, ptr addrspace(3) @slot
  store i32 %x, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-no-implicitarg-ptr" "amdgpu-no-queue-ptr" }
