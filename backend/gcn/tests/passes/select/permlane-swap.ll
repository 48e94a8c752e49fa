; Both sources are one value. The upper half of the first result is then the lower half of the wave.
; RUN: gcn run --mcpu gfx950 --global 64 --local 64 i32[64]:0
; CHECK: :32,133,{{.*}},3163,32,133,

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %both = call {i32, i32} @llvm.amdgcn.permlane32.swap(i32 %lane, i32 %lane, i1 false, i1 false)
  %a = extractvalue {i32, i32} %both, 0
  %b = extractvalue {i32, i32} %both, 1
  %hundreds = mul i32 %a, 100
  %r = add i32 %hundreds, %b
  %out.at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %r, ptr addrspace(1) %out.at
  ret void
}
