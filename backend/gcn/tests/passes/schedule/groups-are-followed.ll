; The groups ask for one product, one read, two products and the other reads. Without them, all reads would come first.
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 -O3 --filetype asm -o -
; CHECK-NOT: ds_read
; CHECK: v_mfma
; CHECK-NOT: v_mfma
; CHECK: ds_read
; CHECK-NOT: ds_read
; CHECK: v_mfma
; CHECK-NOT: ds_read
; CHECK: v_mfma
; CHECK: ds_read

define amdgpu_kernel void @k(ptr addrspace(3) %shared, ptr addrspace(1) %out, float %a, <4 x float> %zero) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <4 x float>, ptr addrspace(3) %shared, i32 %lane
  %c0 = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float 1.0, <4 x float> %zero, i32 0, i32 0, i32 0)
  %c1 = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float 2.0, <4 x float> %c0, i32 0, i32 0, i32 0)
  %c2 = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float 4.0, <4 x float> %c1, i32 0, i32 0, i32 0)
  %at1 = getelementptr i8, ptr addrspace(3) %at, i32 1024
  %at2 = getelementptr i8, ptr addrspace(3) %at, i32 2048
  %at3 = getelementptr i8, ptr addrspace(3) %at, i32 3072
  %r0 = load <4 x float>, ptr addrspace(3) %at
  %r1 = load <4 x float>, ptr addrspace(3) %at1
  %r2 = load <4 x float>, ptr addrspace(3) %at2
  %r3 = load <4 x float>, ptr addrspace(3) %at3
  call void @llvm.amdgcn.sched.group.barrier(i32 8, i32 1, i32 0)
  call void @llvm.amdgcn.sched.group.barrier(i32 256, i32 1, i32 0)
  call void @llvm.amdgcn.sched.group.barrier(i32 8, i32 2, i32 0)
  call void @llvm.amdgcn.sched.group.barrier(i32 256, i32 3, i32 0)
  %s0 = fadd <4 x float> %c2, %r0
  %s1 = fadd <4 x float> %s0, %r1
  %s2 = fadd <4 x float> %s1, %r2
  %s3 = fadd <4 x float> %s2, %r3
  store <4 x float> %s3, ptr addrspace(1) %out
  ret void
}
