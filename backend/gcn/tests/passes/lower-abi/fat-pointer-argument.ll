; A fat pointer is a plain value among a kernel's arguments, and is aligned as its resource is.
; RUN: gcn compile --filetype asm -o - --mcpu gfx942
; CHECK: .offset: 16
; CHECK: .size: 32
; CHECK: .value_kind: by_value
; CHECK: .offset: 48

define amdgpu_kernel void @k(i32 %unused, ptr addrspace(7) %out, i32 %value) {
  store i32 %value, ptr addrspace(7) %out
  ret void
}
