; RUN: gcn run --mcpu gfx942 --global 1 --local 1 hex:00000000000008c49c7500883ce4377e i64[4]:9
; RUN: gcn run --mcpu gfx1100 --global 1 --local 1 hex:00000000000008c49c7500883ce4377e i64[4]:9
; CHECK: :0,-3,-1,9223372036854775807

define amdgpu_kernel void @k(<2 x double> %x, ptr addrspace(1) %out) {
  %r = call <2 x i128> @llvm.fptosi.sat.v2i128.v2f64(<2 x double> %x)
  store <2 x i128> %r, ptr addrspace(1) %out, align 8
  ret void
}
