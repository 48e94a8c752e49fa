; The scaled sums take the registers of their phis, and the way around the loop leaves its zeros in the same ones.
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK: v_pk_mul_f32
; CHECK-NOT: v_mov_b{{\d+}}_e32 v{{.*}}, v
; CHECK: s_endpgm

define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n, float %scale) "amdgpu-agpr-alloc"="0" {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <4 x float>, ptr addrspace(1) %p, i32 %lane
  %a = load <4 x half>, ptr addrspace(1) %at
  %one = insertelement <4 x float> poison, float %scale, i32 0
  %scales = shufflevector <4 x float> %one, <4 x float> poison, <4 x i32> zeroinitializer
  %is_empty = icmp slt i32 %n, 1
  br i1 %is_empty, label %done, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sums = phi <4 x float> [ zeroinitializer, %entry ], [ %new, %loop ]
  %scaled = fmul <4 x float> %sums, %scales
  %new = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> %scaled, i32 0, i32 0, i32 0)
  %next = add i32 %i, 1
  %goes_on = icmp slt i32 %next, %n
  br i1 %goes_on, label %loop, label %done
done:
  %all = phi <4 x float> [ zeroinitializer, %entry ], [ %new, %loop ]
  %b = load volatile <4 x half>, ptr addrspace(1) %at
  %last = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %b, <4 x half> %b, <4 x float> %all, i32 0, i32 0, i32 0)
  store <4 x float> %last, ptr addrspace(1) %at
  ret void
}
