; Lane 2 is inactive where the sum is made, so it adds 100.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1
; NOT-ON: gfx700
; CHECK: :104,104,-1,104{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %skips = icmp eq i32 %lane, 2
  br i1 %skips, label %done, label %sum
sum:
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %lane, i32 100)
  %neighbour = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %all, i32 177, i32 15, i32 15, i1 false)
  %pair = add i32 %all, %neighbour
  %opposite = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %pair, i32 78, i32 15, i32 15, i1 false)
  %quad = add i32 %pair, %opposite
  %total = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %quad)
  store i32 %total, ptr addrspace(1) %at
  br label %done
done:
  ret void
}
