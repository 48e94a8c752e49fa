; Without flags, or once frozen, the sum wraps to 2 before it is extended.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1 i32[]:10,20,30 i32:-1 i32:-1
; CHECK: :60,60,60,60{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %data, i32 %almost, i32 %almost_too) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %plain = add i32 %almost, 3
  %promised = add nuw i32 %almost_too, 3
  %frozen = freeze i32 %promised
  %is_two = icmp eq i32 %frozen, 2
  %safe = select i1 %is_two, ptr addrspace(1) %data, ptr addrspace(1) null
  %a_index = zext i32 %plain to i64
  %b_index = zext i32 %frozen to i64
  %a_at = getelementptr i32, ptr addrspace(1) %data, i64 %a_index
  %b_at = getelementptr i32, ptr addrspace(1) %safe, i64 %b_index
  %a = load i32, ptr addrspace(1) %a_at
  %b = load i32, ptr addrspace(1) %b_at
  %result = add i32 %a, %b
  store i32 %result, ptr addrspace(1) %at
  ret void
}
