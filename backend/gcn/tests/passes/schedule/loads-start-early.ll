; The second load does not wait for what uses the first.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: global_load
; CHECK-NOT: v_mul_f32
; CHECK: global_load
; CHECK: v_mul_f32

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = getelementptr float, ptr addrspace(1) %out, i32 %lane
  %a = load float, ptr addrspace(1) %first
  %square = fmul float %a, %a
  %second = getelementptr float, ptr addrspace(1) %first, i32 100
  %b = load float, ptr addrspace(1) %second
  %sum = fadd float %square, %b
  store float %sum, ptr addrspace(1) %first
  ret void
}
