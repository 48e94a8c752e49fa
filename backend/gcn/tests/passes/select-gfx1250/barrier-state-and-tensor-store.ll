; What `kernels/gfx1250/` leaves out of named barriers and tensor copies.
; RUN: gcn compile --mcpu gfx1250 --filetype asm -o -
; CHECK: s_get_barrier_state
; CHECK: s_barrier_leave
; CHECK: tensor_store_from_lds s[{{.*}}], s[{{.*}}], s[{{.*}}], s[{{.*}}]

@barrier = internal addrspace(3) global target("amdgcn.named.barrier", 0) poison

define amdgpu_kernel void @k(<4 x i32> %places, <8 x i32> %shape, <4 x i32> %more, ptr addrspace(1) %out) {
  %state = call i32 @llvm.amdgcn.s.get.named.barrier.state(ptr addrspace(3) @barrier)
  call void @llvm.amdgcn.s.barrier.leave(i16 1)
  call void @llvm.amdgcn.tensor.store.from.lds(<4 x i32> %places, <8 x i32> %shape, <4 x i32> %more, <4 x i32> %more, i32 0)
  store i32 %state, ptr addrspace(1) %out
  ret void
}
