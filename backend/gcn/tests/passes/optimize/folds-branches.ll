; A branch on a constant goes, and so does one that an earlier branch has decided.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK: G_BRANCH
; CHECK-NOT: G_BRANCH
; CHECK-NOT: i32 2
; CHECK: G_RETURN

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  br i1 true, label %first, label %never
first:
  %is_small = icmp ult i32 %n, 4
  br i1 %is_small, label %second, label %done
second:
  store volatile i32 1, ptr addrspace(1) %out
  %is_large = icmp ugt i32 %n, 9
  br i1 %is_large, label %never, label %done
never:
  store volatile i32 2, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
