; A function saves the preserved registers that it clobbers.
; RUN: gcn run --mcpu gfx90a --global 1 --local 1 --kernel k i32[1]:0
; RUN: gcn run --mcpu gfx942 --global 1 --local 1 --kernel k i32[1]:0
; CHECK: :28

define internal void @spoil() noinline {
  call void asm sideeffect "v_mov_b32 v40, 0\0As_mov_b32 s34, 0\0Av_accvgpr_write_b32 a40, 0", "~{v40},~{s34},~{a40}"()
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %v = call i32 asm sideeffect "v_mov_b32 v40, 1\0Av_accvgpr_write_b32 a40, 7", "={v40},~{a40}"()
  %s = call i32 asm sideeffect "s_mov_b32 s34, 20", "={s34}"()
  call void @spoil()
  %r = call i32 asm sideeffect "v_accvgpr_read_b32 $0, a40\0Av_add3_u32 $0, $0, s34, v40", "=&v,{v40},{s34}"(i32 %v, i32 %s)
  store i32 %r, ptr addrspace(1) %out
  ret void
}
