; RUN: gcn run --mcpu gfx900 --global 3 --local 3 i64:4294967295 i64[3]:9
; RUN: gcn run --mcpu gfx942 --global 3 --local 3 i64:4294967295 i64[3]:9
; RUN: gcn run --mcpu gfx1100 --global 3 --local 3 i64:4294967295 i64[3]:9
; RUN: gcn run --mcpu gfx1201 --global 3 --local 3 i64:4294967295 i64[3]:9
; CHECK: :1,0,77

define amdgpu_kernel void @k(i64 %a, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %wide = zext i32 %lane to i64
  %sum = add i64 %a, %wide
  %checked = call {i64, i1} @llvm.usub.with.overflow.i64(i64 4294967296, i64 %sum)
  %rest = extractvalue {i64, i1} %checked, 0
  %borrows = extractvalue {i64, i1} %checked, 1
  %r = select i1 %borrows, i64 77, i64 %rest
  %out.at = getelementptr i64, ptr addrspace(1) %out, i32 %lane
  store i64 %r, ptr addrspace(1) %out.at
  ret void
}
