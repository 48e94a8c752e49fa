; clang's `break` out of a scope: it stores where to go on, and tests that before the loop's own test.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK: PHI
; CHECK-NOT: PHI
; CHECK: G_STORE
; CHECK-NOT: PHI

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n, i32 %limit) {
entry:
  %way = alloca i32, addrspace(5)
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %step ]
  %breaks = icmp eq i32 %i, %n
  br i1 %breaks, label %break, label %body
break:
  store i32 2, ptr addrspace(5) %way
  br label %cleanup
body:
  store volatile i32 %i, ptr addrspace(1) %out
  store i32 0, ptr addrspace(5) %way
  br label %cleanup
cleanup:
  %chosen = load i32, ptr addrspace(5) %way
  %falls_through = icmp eq i32 %chosen, 0
  br i1 %falls_through, label %step, label %done
step:
  %next = add nsw i32 %i, 1
  %goes_on = icmp slt i32 %next, %limit
  br i1 %goes_on, label %head, label %done
done:
  ret void
}
