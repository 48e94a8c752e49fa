; Three work-items are launched. The fourth lane joins them, and knows that it did.
; RUN: gcn run %everywhere --global 3 --local 3 i32[4]:-1
; CHECK: :1,1,1,0{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %was_active = call i1 @llvm.amdgcn.init.whole.wave()
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %is_near = icmp ult i32 %low, 4
  br i1 %is_near, label %write, label %done
write:
  %flag = zext i1 %was_active to i32
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %low
  store i32 %flag, ptr addrspace(1) %at
  br label %done
done:
  ret void
}
