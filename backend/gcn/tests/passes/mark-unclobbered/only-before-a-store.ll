; The first load may be scalar. The one in the loop follows the store of the iteration before.
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK: s_load_dword s
; CHECK: global_load_dword
; CHECK: global_store_dword

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %n = load i32, ptr addrspace(1) %in
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %old = load i32, ptr addrspace(1) %in
  %x = add i32 %old, %i
  store i32 %x, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %goes_on = icmp ult i32 %next, %n
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}
