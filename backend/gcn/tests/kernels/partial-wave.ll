; Only the lanes below the bound store.
; RUN: gcn run --mcpu gfx1100 --global 4 --local 4 i32:3 i32[4]:9
; RUN: gcn run --mcpu gfx942 --global 4 --local 4 i32:3 i32[4]:9
; RUN: gcn run --mcpu gfx10-1-generic --on gfx1013 --global 4 --local 4 i32:3 i32[4]:9
; CHECK: :0,1,2,9

define amdgpu_kernel void @k(i32 %bound, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %is_below = icmp ult i32 %lane, %bound
  br i1 %is_below, label %write, label %done
write:
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %lane, ptr addrspace(1) %at
  br label %done
done:
  ret void
}
