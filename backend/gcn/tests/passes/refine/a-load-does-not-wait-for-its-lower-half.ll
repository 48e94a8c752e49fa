; The lower half is computed from a load, so writing the upper half in place would have to wait for that.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK-NOT: d16_hi

define <2 x i16> @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %loaded = load i16, ptr addrspace(1) %p
  %low = xor i16 %loaded, 5
  %high = load i16, ptr addrspace(1) %q
  %half = insertelement <2 x i16> poison, i16 %low, i32 0
  %both = insertelement <2 x i16> %half, i16 %high, i32 1
  ret <2 x i16> %both
}
