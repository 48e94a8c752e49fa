; Until this pass it is a loop like any other, with a branch that is a pseudo-instruction.
; RUN: gcn compile --mcpu gfx942 --stop-after narrow-values -o -
; CHECK-NOT: exec
; CHECK: V_READFIRSTLANE_B32
; CHECK-NEXT: V_CMP_EQ
; CHECK-NEXT: BRANCH_LANES
; CHECK-NOT: exec

define i32 @f(ptr addrspace(8) inreg %resource, i32 %offset) {
  %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %resource, i32 0, i32 %offset, i32 0)
  ret i32 %x
}
