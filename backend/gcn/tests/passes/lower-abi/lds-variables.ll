; They are laid out in one block, and the kernel asks for all of it.
; RUN: gcn compile --mcpu gfx1100 --stop-after lower-abi
; CHECK: lds_bytes: 272

@small = internal addrspace(3) global [4 x i32] poison, align 16
@large = internal addrspace(3) global [64 x i32] poison, align 16

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  store i32 1, ptr addrspace(3) @small
  store i32 2, ptr addrspace(3) @large
  ret void
}
