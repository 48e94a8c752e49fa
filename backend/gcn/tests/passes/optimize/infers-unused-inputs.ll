; A callee that asks for no input lets its caller do without them.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK: kernel @k
; CHECK: unused_inputs: {{.*}}dispatch_ptr

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  call void @f(ptr addrspace(1) %out)
  ret void
}

define internal void @f(ptr addrspace(1) %out) noinline {
  store i32 1, ptr addrspace(1) %out
  ret void
}
