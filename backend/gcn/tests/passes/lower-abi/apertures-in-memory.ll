; They come from the hidden arguments, or else from the queue.
; RUN: gcn compile --mcpu gfx803 --filetype asm -o -
; CHECK: hidden:
; CHECK: s_load_dword s{{\d+}}, s[8:9], 0xc4
; CHECK: queue:
; CHECK: s_load_dword s{{\d+}}, s[6:7], 0x44

define ptr @hidden(ptr addrspace(3) %p) {
  %flat = addrspacecast ptr addrspace(3) %p to ptr
  ret ptr %flat
}

define ptr @queue(ptr addrspace(5) %p) "amdgpu-no-implicitarg-ptr" {
  %flat = addrspacecast ptr addrspace(5) %p to ptr
  ret ptr %flat
}
