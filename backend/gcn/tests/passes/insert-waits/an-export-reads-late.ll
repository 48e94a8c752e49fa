; Neither its source nor EXEC may change before it has read them.
; RUN: gcn compile --mcpu gfx1030 --filetype asm -o -
; CHECK: exp pos0 v0
; CHECK-NEXT: s_waitcnt expcnt(0)
; CHECK-NEXT: v_add_f32_e32 v0
; CHECK: exp param0 v0
; CHECK: s_waitcnt expcnt(0)
; CHECK: {{saveexec|v_cmpx}}

define amdgpu_vs void @main(float %x, i32 %y) {
entry:
  call void @llvm.amdgcn.exp.f32(i32 12, i32 1, float %x, float poison, float poison, float poison, i1 true, i1 false)
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %twice = fadd float %x, %x
  call void @llvm.amdgcn.exp.f32(i32 32, i32 1, float %twice, float poison, float poison, float poison, i1 false, i1 false)
  %is_zero = icmp eq i32 %y, 0
  br i1 %is_zero, label %then, label %exit
then:
  store volatile i32 %y, ptr addrspace(3) null
  br label %exit
exit:
  ret void
}
