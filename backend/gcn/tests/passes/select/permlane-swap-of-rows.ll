; The odd rows of the first source change places with the even rows of the second.
; RUN: gcn run --mcpu gfx950 --global 64 --local 64 i32[64]:0
; CHECK: :16,117,{{.*}},1531,16,117,{{.*}},1531,3248,3349,

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %both = call {i32, i32} @llvm.amdgcn.permlane16.swap(i32 %lane, i32 %lane, i1 false, i1 false)
  %a = extractvalue {i32, i32} %both, 0
  %b = extractvalue {i32, i32} %both, 1
  %hundreds = mul i32 %a, 100
  %r = add i32 %hundreds, %b
  %out.at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %r, ptr addrspace(1) %out.at
  ret void
}
