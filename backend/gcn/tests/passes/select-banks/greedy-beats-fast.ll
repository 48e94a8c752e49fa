; The counter starts in a VGPR. One `v_readfirstlane` before the loop keeps all of the loop scalar.
; `fast-takes-the-default.ll` is the same kernel.
; RUN: gcn compile --mcpu gfx942 --filetype asm -o - --regbankselect greedy
; CHECK: v_readfirstlane_b32
; CHECK: global_store
; CHECK: s_add
; CHECK: s_cmp
; CHECK: s_cbranch_scc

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
