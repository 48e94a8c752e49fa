; What a division computes from an unchanging divisor leaves the loop.
; RUN: gcn compile --mcpu gfx1100 --stop-after hoist
; CHECK: RCP
; CHECK: PHI
; CHECK-NOT: RCP

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %x = udiv i32 %i, %n
  store volatile i32 %x, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %goes_on = icmp ult i32 %next, 100
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}
