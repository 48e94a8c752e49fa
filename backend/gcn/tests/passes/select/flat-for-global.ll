; gfx8 reaches global memory through flat instructions, which need neither M0 nor a wait for the LDS.
; RUN: gcn compile --mcpu gfx803 --filetype asm -o -
; CHECK-NOT: m0
; CHECK: flat_load_dword v{{\d+}}, v[{{\d+:\d+\]\n}}
; CHECK: s_waitcnt vmcnt(0){{\n}}
; CHECK: flat_atomic_add v{{\d+}}, v[0:1], v{{\d+}} glc

define i32 @f(ptr addrspace(1) %p) {
  %at = getelementptr i32, ptr addrspace(1) %p, i32 4
  %a = load i32, ptr addrspace(1) %at
  %b = atomicrmw add ptr addrspace(1) %p, i32 %a syncscope("wavefront") monotonic
  ret i32 %b
}
