; gfx900 has a swap without a result, but that takes its operand from memory.
; RUN: gcn run %everywhere --global 1 --local 1 i32[2]:0
; CHECK: :7,9{{\n}}

@narrow = addrspace(3) global i32 poison
@wide = addrspace(3) global i64 poison

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  atomicrmw xchg ptr addrspace(3) @narrow, i32 7 monotonic
  atomicrmw xchg ptr addrspace(3) @wide, i64 9 monotonic
  %a = load volatile i32, ptr addrspace(3) @narrow
  %b = load volatile i32, ptr addrspace(3) @wide
  %first = insertelement <2 x i32> poison, i32 %a, i32 0
  %both = insertelement <2 x i32> %first, i32 %b, i32 1
  store <2 x i32> %both, ptr addrspace(1) %out
  ret void
}
