; gfx7 reaches global memory through a buffer that starts at zero.
; RUN: gcn compile --mcpu gfx700 --filetype asm -o -
; CHECK: buffer_load_dword v{{\d+}}, v[0:1], s[{{.*}}], 0 addr64 offset:16
; CHECK: buffer_atomic_add v{{\d+}}, v[0:1], s[{{.*}}], 0 addr64 glc

define i32 @f(ptr addrspace(1) %p) {
  %at = getelementptr i32, ptr addrspace(1) %p, i32 4
  %a = load i32, ptr addrspace(1) %at
  %b = atomicrmw add ptr addrspace(1) %p, i32 %a syncscope("wavefront") monotonic
  ret i32 %b
}
