; RUN: not gcn compile --mcpu gfx1100 -o -
; CHECK: unsupported: a `musttail` call that cannot be a jump

define void @f(ptr %callee) {
  musttail call void %callee(ptr null)
  ret void
}
