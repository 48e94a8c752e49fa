; Four lanes arrive after their copies, and the phase changes. A further arrival then finds the first count again.
; RUN: gcn run --mcpu gfx1250 --global 4 --local 4 i32[]:5,6,7,8 u32[4]:0
; CHECK: :8,7,6,5
; CHECK: :3758096387,3758096386,3758096385,3758096384

@barrier = internal addrspace(3) global i64 poison, align 8
@tile = internal addrspace(3) global [4 x i32] poison

define amdgpu_kernel void @k(ptr addrspace(1) %data, ptr addrspace(1) %states) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i64 u0x300000003, ptr addrspace(3) @barrier
  fence syncscope("workgroup") release
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %to = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  call void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1) %at, ptr addrspace(3) %to, i32 0, i32 0)
  call void @llvm.amdgcn.ds.atomic.async.barrier.arrive.b64(ptr addrspace(3) @barrier)
  br label %poll
poll:
  %state = load atomic i32, ptr addrspace(3) @barrier syncscope("workgroup") acquire, align 8
  %is_met = icmp slt i32 %state, 0
  br i1 %is_met, label %done, label %poll
done:
  %other = xor i32 %id, 3
  %from = getelementptr i32, ptr addrspace(3) @tile, i32 %other
  %word = load i32, ptr addrspace(3) %from
  store i32 %word, ptr addrspace(1) %at
  %old = call i64 @llvm.amdgcn.ds.atomic.barrier.arrive.rtn.b64(ptr addrspace(3) @barrier, i64 1)
  %low = trunc i64 %old to i32
  %result = getelementptr i32, ptr addrspace(1) %states, i32 %id
  store i32 %low, ptr addrspace(1) %result
  ret void
}
