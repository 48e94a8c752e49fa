; The index may wrap, but not between two elements that differ only in bits that the rest of it lacks.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: aligned:
; CHECK: global_load_b64
; CHECK-NOT: global_load
; CHECK: unaligned:
; CHECK: global_load_b32
; CHECK: global_load_b32

define i32 @aligned(ptr addrspace(1) %p, i32 %row) {
  %start = mul i32 %row, 6
  %first = add i32 %start, 1000
  %second = add i32 %start, 1001
  %a_at = getelementptr inbounds i32, ptr addrspace(1) %p, i32 %first
  %b_at = getelementptr inbounds i32, ptr addrspace(1) %p, i32 %second
  %a = load i32, ptr addrspace(1) %a_at
  %b = load i32, ptr addrspace(1) %b_at
  %x = xor i32 %a, %b
  ret i32 %x
}

define i32 @unaligned(ptr addrspace(1) %p, i32 %row) {
  %start = mul i32 %row, 6
  %first = add i32 %start, 1001
  %second = add i32 %start, 1002
  %a_at = getelementptr inbounds i32, ptr addrspace(1) %p, i32 %first
  %b_at = getelementptr inbounds i32, ptr addrspace(1) %p, i32 %second
  %a = load i32, ptr addrspace(1) %a_at
  %b = load i32, ptr addrspace(1) %b_at
  %x = xor i32 %a, %b
  ret i32 %x
}
