; Anything else is an error.
; RUN: not gcn compile --mcpu gfx1100 --run-pass select-banks
; CHECK: `select-banks` needs a function in the phase Legalized

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  store i32 1, ptr addrspace(1) %out
  ret void
}
