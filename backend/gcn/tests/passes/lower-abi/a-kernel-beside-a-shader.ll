; RUN: not gcn compile --mcpu gfx1100 -o -
; CHECK: unsupported: a kernel for Mesa

define amdgpu_cs void @main() {
  ret void
}

define amdgpu_kernel void @k() {
  ret void
}
