; RUN: not gcn compile --mcpu gfx1100 -o -
; CHECK: unsupported: a call in a shader

declare void @f()

define amdgpu_cs void @main() {
  call void @f()
  ret void
}
