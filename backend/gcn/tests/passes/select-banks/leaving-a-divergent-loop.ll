; The counter is scalar within the loop. Each lane keeps its own last value in a VGPR.
; RUN: gcn compile --mcpu gfx1100 --stop-after select-banks
; CHECK: :sgpr(i32) = PHI
; CHECK: :sgpr(i32) = G_ADD
; CHECK: :vgpr(i32) = COPY
; CHECK: G_BRANCH

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  %goes_on = icmp ult i32 %next, %lane
  br i1 %goes_on, label %loop, label %done
done:
  store i32 %next, ptr addrspace(1) %out
  ret void
}
