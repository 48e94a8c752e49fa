; RUN: not gcn compile --mcpu gfx1100 -o -
; CHECK: unsupported: a shader for HSA

target triple = "amdgcn-amd-amdhsa"

define amdgpu_cs void @main() {
  ret void
}
