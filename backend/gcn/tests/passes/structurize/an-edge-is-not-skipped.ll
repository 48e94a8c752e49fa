; The lanes that go straight to `join` are only added to its mask. Doing that for none is quicker than a branch.
; RUN: gcn compile --mcpu gfx1100 --stop-after structurize
; CHECK: $exec_lo, $scc = S_AND_B32
; CHECK-NEXT: JUMP
; CHECK: $exec_lo, $scc = S_AND_NOT1_B32
; CHECK-NEXT: BRANCH_EXEC

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %other) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %is_low = icmp ult i32 %lane, 7
  br i1 %is_low, label %join, label %second
second:
  store volatile i32 1, ptr addrspace(1) %out
  %is_high = icmp ugt i32 %lane, 20
  br i1 %is_high, label %join, label %middle
middle:
  store volatile i32 2, ptr addrspace(1) %out
  br label %done
join:
  store volatile i32 3, ptr addrspace(1) %other
  br label %done
done:
  ret void
}
