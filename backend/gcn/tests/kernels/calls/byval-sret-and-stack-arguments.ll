; The callee changes its own copy, and reads an argument that no register holds.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1
; CHECK: :40,43,46,49{{\n}}

define void @add(ptr addrspace(5) sret(i32) %answer, ptr addrspace(5) byval(i32) %copy, <40 x i32> %many) {
  %x = load i32, ptr addrspace(5) %copy
  store volatile i32 999, ptr addrspace(5) %copy
  %first = extractelement <40 x i32> %many, i32 0
  %late = extractelement <40 x i32> %many, i32 38
  %last = extractelement <40 x i32> %many, i32 39
  %a = add i32 %x, %first
  %b = add i32 %late, %last
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(5) %answer
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %given = alloca i32, addrspace(5)
  %answer = alloca i32, addrspace(5)
  store i32 %lane, ptr addrspace(5) %given
  %many = insertelement <40 x i32> splat (i32 20), i32 %lane, i32 39
  call void @add(ptr addrspace(5) sret(i32) %answer, ptr addrspace(5) byval(i32) %given, <40 x i32> %many)
  %sum = load i32, ptr addrspace(5) %answer
  %same = load i32, ptr addrspace(5) %given
  %result = add i32 %sum, %same
  store i32 %result, ptr addrspace(1) %at
  ret void
}
