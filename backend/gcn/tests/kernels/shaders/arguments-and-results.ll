; Integers and `double` come back in SGPRs, and `float` in VGPRs. The wave goes on to its epilog.
; RUN: gcn shade %everywhere --live 3 --vgpr u32:1,2 --vgpr u32:30 --show u32 --returned-sgprs 3 --returned-vgprs 2 u32:5 u32:6,7
; RUN: gcn shade %everywhere --mtriple amdgcn-mesa-mesa3d --live 3 --vgpr u32:1,2 --vgpr u32:30 --show u32 --returned-sgprs 3 --returned-vgprs 2 u32:5 u32:6,7
; CHECK: return in lanes 0x3
; CHECK-NEXT: s0 = 6
; CHECK-NEXT: s1 = 7
; CHECK-NEXT: s2 = 31
; CHECK-NEXT: v0 = 30,30
; CHECK-NEXT: v1 = 6,7

define amdgpu_vs { double, float, i32, float } @main(i32 inreg %a, i32 %x, double inreg %b, float %y) {
  %sum = add i32 %a, %x
  %bits = bitcast i32 %sum to float
  %word = bitcast float %y to i32
  %first = add i32 %word, %x
  %r0 = insertvalue { double, float, i32, float } poison, double %b, 0
  %r1 = insertvalue { double, float, i32, float } %r0, float %y, 1
  %r2 = insertvalue { double, float, i32, float } %r1, i32 %first, 2
  %r3 = insertvalue { double, float, i32, float } %r2, float %bits, 3
  ret { double, float, i32, float } %r3
}
