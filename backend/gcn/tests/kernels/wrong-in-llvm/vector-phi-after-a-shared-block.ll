; A block that both sides reach keeps its input of a vector phi. LLVM 22 gives lane 1 the constant.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1 i32[4]:0
; CHECK: :99,0,0,0{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %zeros) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %loaded = load volatile <4 x i32>, ptr addrspace(1) %zeros
  %is_upper = icmp uge i32 %lane, 2
  br i1 %is_upper, label %upper, label %lower
upper:
  store volatile i32 1, ptr addrspace(1) %at
  br label %shared
lower:
  %is_second = icmp eq i32 %lane, 1
  br i1 %is_second, label %shared, label %alone
shared:
  store volatile i32 2, ptr addrspace(1) %at
  br label %join
alone:
  store volatile i32 3, ptr addrspace(1) %at
  br label %join
join:
  %vector = phi <4 x i32> [%loaded, %shared], [<i32 99, i32 98, i32 97, i32 96>, %alone]
  %result = extractelement <4 x i32> %vector, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}
