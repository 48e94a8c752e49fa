; Both halves of a word are computed at once, and no carry passes between them.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1
; CHECK: :2147418114,2147418115,2147418116,2147418116{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %both = mul i32 %lane, 65537
  %pair = bitcast i32 %both to <2 x i16>
  %wrapped = add <2 x i16> %pair, <i16 -1, i16 1>
  %back = add <2 x i16> %wrapped, <i16 3, i16 0>
  %capped = call <2 x i16> @llvm.umin.v2i16(<2 x i16> %back, <2 x i16> splat (i16 4))
  %full = call <2 x i16> @llvm.sadd.sat.v2i16(<2 x i16> %capped, <2 x i16> <i16 0, i16 32767>)
  %masked = and <2 x i16> %full, <i16 7, i16 -1>
  %result = bitcast <2 x i16> %masked to i32
  store i32 %result, ptr addrspace(1) %at
  ret void
}
