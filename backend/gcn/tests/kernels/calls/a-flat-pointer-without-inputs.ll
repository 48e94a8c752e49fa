; The attributes are true from gfx9 on. Before, the callee needs the queue all the same.
; RUN: gcn run %everywhere --global 1 --local 1 i32[1]:0
; CHECK: :7

define internal void @set(ptr addrspace(5) %p) noinline #0 {
  %flat = addrspacecast ptr addrspace(5) %p to ptr
  store volatile i32 7, ptr %flat
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) #0 {
  %slot = alloca i32, addrspace(5)
  call void @set(ptr addrspace(5) %slot)
  %x = load i32, ptr addrspace(5) %slot
  store i32 %x, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-no-implicitarg-ptr" "amdgpu-no-queue-ptr" }
