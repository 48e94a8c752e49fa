; Returns merge. No lane reaches the `unreachable` or the endless loop.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1
; CHECK: :1,2,-1,2{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  switch i32 %lane, label %other [i32 0, label %first
                                  i32 2, label %leave
                                  i32 50, label %never
                                  i32 51, label %endless]
first:
  store i32 1, ptr addrspace(1) %at
  ret void
other:
  store i32 2, ptr addrspace(1) %at
  ret void
leave:
  ret void
never:
  unreachable
endless:
  store volatile i32 3, ptr addrspace(1) %at
  br label %endless
}
