; The stack has room for the function whose address is taken and for its callee, and not for the larger one.
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK: .private_segment_fixed_size: 30{{\d\d}}
; CHECK: .uses_dynamic_stack: true

@table = addrspace(1) global ptr @outer

define amdgpu_kernel void @k(ptr %callee) {
  call void %callee()
  ret void
}

define internal void @outer() noinline {
  %frame = alloca [1000 x i8], addrspace(5)
  store volatile i8 0, ptr addrspace(5) %frame
  call void @inner()
  store volatile i8 1, ptr addrspace(5) %frame
  ret void
}

define internal void @inner() noinline {
  %frame = alloca [2000 x i8], addrspace(5)
  store volatile i8 0, ptr addrspace(5) %frame
  ret void
}

define void @larger() noinline {
  %frame = alloca [8000 x i8], addrspace(5)
  store volatile i8 0, ptr addrspace(5) %frame
  ret void
}
