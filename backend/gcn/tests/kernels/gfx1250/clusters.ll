; Each workgroup writes 100 times its cluster's id, plus its place in the cluster, at its own id.
; RUN: gcn run --mcpu gfx1250 --global 6 --local 1 i32[6]:0
; CHECK: :0,1,2,100,101,102

define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-cluster-dims"="3,1,1" {
  %id = call i32 @own_id()
  %cluster = call i32 @llvm.amdgcn.cluster.id.x()
  %place = call i32 @llvm.amdgcn.cluster.workgroup.flat.id()
  %hundreds = mul i32 %cluster, 100
  %sum = add i32 %hundreds, %place
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %at
  ret void
}

; It does not know whether there are clusters.
define internal i32 @own_id() noinline {
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  ret i32 %id
}
