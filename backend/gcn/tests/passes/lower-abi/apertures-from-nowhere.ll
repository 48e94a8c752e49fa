; RUN: not gcn compile --mcpu gfx803 --filetype asm -o -
; CHECK: unsupported: a flat address of the LDS

define ptr @f(ptr addrspace(3) %p) "amdgpu-no-implicitarg-ptr" "amdgpu-no-queue-ptr" {
  %flat = addrspacecast ptr addrspace(3) %p to ptr
  ret ptr %flat
}
