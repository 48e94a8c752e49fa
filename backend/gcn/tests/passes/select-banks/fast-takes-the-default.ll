; The counter starts in a VGPR and stays there. `greedy-beats-fast.ll` is the same kernel.
; RUN: gcn compile --mcpu gfx942 --filetype asm -o - --regbankselect fast
; CHECK-NOT: v_readfirstlane_b32
; CHECK: v_add_u32
; CHECK: v_cmp

define amdgpu_kernel void @k(ptr addrspace(1) %out, float %real) {
entry:
  %start = fptoui float %real to i32
  br label %loop
loop:
  %i = phi i32 [%start, %entry], [%next, %loop]
  store volatile i32 1, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %goes_on = icmp ult i32 %next, 1000
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}
