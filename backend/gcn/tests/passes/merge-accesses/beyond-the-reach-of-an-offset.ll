; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: global_load_b64
; CHECK-NOT: global_load

define i32 @f(ptr addrspace(1) %p) {
  %a_at = getelementptr i8, ptr addrspace(1) %p, i64 32768
  %b_at = getelementptr i8, ptr addrspace(1) %p, i64 32772
  %a = load i32, ptr addrspace(1) %a_at
  %b = load i32, ptr addrspace(1) %b_at
  %x = xor i32 %a, %b
  ret i32 %x
}
