; y[i] += a * x[i], for one work-group of gfx1100.

.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
.text
.globl saxpy
.p2align 8
.type saxpy,@function
saxpy:
  s_load_b128 s[4:7], s[0:1], 8
  s_load_b32 s0, s[0:1], 0
  s_waitcnt lgkmcnt(0)
  v_lshlrev_b32 v0, 2, v0
  global_load_b32 v1, v0, s[4:5]
  global_load_b32 v2, v0, s[6:7]
  s_waitcnt vmcnt(0)
  v_fmac_f32 v2, s0, v1
  global_store_b32 v0, v2, s[6:7]
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel saxpy
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr 3
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: saxpy
    .symbol: saxpy.kd
    .args:
      - { .name: a, .offset: 0, .size: 4, .value_kind: by_value }
      - { .name: x, .offset: 8, .size: 8, .value_kind: global_buffer }
      - { .name: "y", .offset: 16, .size: 8, .value_kind: global_buffer }
    .kernarg_segment_size: 24
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .max_flat_workgroup_size: 1024
    .wavefront_size: 32
    .sgpr_count: 8
    .vgpr_count: 3
.end_amdgpu_metadata
