; RUN: gcn compile --mcpu gfx942 --stop-after reduce-strength
; CHECK: PHI
; CHECK: PHI
; CHECK-NOT: MUL

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %stride) {
entry:
  br label %loop
loop:
  %i = phi i32 [2, %entry], [%next, %loop]
  %x = mul i32 %stride, %i
  store volatile i32 %x, ptr addrspace(1) %out
  %next = add i32 %i, 3
  %goes_on = icmp ult i32 %next, 100
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}
