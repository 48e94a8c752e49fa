; Four loads of bytes become one of a word. Packing them again takes nothing, and a field takes no shift.
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: global_load_{{dword|b32}}
; CHECK-NOT: {{v_perm|v_lshr}}
; CHECK: v_bfe_i32 v{{\d+}}, v{{\d+}}, 8, 8
; CHECK-NOT: {{v_perm|v_lshr}}

define i32 @f(ptr addrspace(1) %p, ptr addrspace(1) %out) {
  %p1 = getelementptr i8, ptr addrspace(1) %p, i64 1
  %p2 = getelementptr i8, ptr addrspace(1) %p, i64 2
  %p3 = getelementptr i8, ptr addrspace(1) %p, i64 3
  %b0 = load i8, ptr addrspace(1) %p
  %b1 = load i8, ptr addrspace(1) %p1
  %b2 = load i8, ptr addrspace(1) %p2
  %b3 = load i8, ptr addrspace(1) %p3
  %v0 = insertelement <4 x i8> poison, i8 %b0, i32 0
  %v1 = insertelement <4 x i8> %v0, i8 %b1, i32 1
  %v2 = insertelement <4 x i8> %v1, i8 %b2, i32 2
  %v3 = insertelement <4 x i8> %v2, i8 %b3, i32 3
  store <4 x i8> %v3, ptr addrspace(1) %out
  %field = sext i8 %b1 to i32
  ret i32 %field
}
