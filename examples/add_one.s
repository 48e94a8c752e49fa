; Adds 1.0 to each element of a buffer, in one workgroup.
;
;   gcn asm examples/add_one.s -o add_one.hsaco
;   gcn run add_one.hsaco --kernel add_one --global 4 --local 4 'f32[]:1,2,3,4'

	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"

	.text
	.globl add_one
	.type add_one,@function
	.p2align 8
add_one:
	s_load_dwordx2 s[0:1], s[0:1], 0	; s[0:1] points at the arguments, and then at the buffer
	v_and_b32 v0, 0x3ff, v0			; the work-item's id in X
	v_lshlrev_b32 v0, 2, v0
	s_waitcnt lgkmcnt(0)
	global_load_dword v1, v0, s[0:1]
	s_waitcnt vmcnt(0)
	v_add_f32 v1, 1.0, v1
	global_store_dword v0, v1, s[0:1]
	s_endpgm
	.size add_one, .-add_one

	; Instruction prefetch reads past the end of the code.
	.p2align 6
	.rept 256
	s_nop 0
	.endr

	.rodata
	.p2align 6
	.amdhsa_kernel add_one
		.amdhsa_kernarg_size 8
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
		.amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
		.amdhsa_accum_offset 4
	.end_amdhsa_kernel

	.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--gfx942
amdhsa.kernels:
  - .name: add_one
    .symbol: add_one.kd
    .args:
      - {.name: values, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .max_flat_workgroup_size: 1024
    .wavefront_size: 64
    .sgpr_count: 8
    .vgpr_count: 2
...
	.end_amdgpu_metadata
