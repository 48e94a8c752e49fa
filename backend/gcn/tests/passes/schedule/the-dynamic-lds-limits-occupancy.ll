; RUN: gcn compile --mcpu gfx942 --dynamic-lds 32768 --report -o /dev/null
; CHECK: occupancy 2 of 8 waves a SIMD, limited by LDS

define amdgpu_kernel void @k() "amdgpu-flat-work-group-size"="256,256" {
  ret void
}
