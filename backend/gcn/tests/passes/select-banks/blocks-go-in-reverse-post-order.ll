; The user stands before the definition in the text, and still finds it in the scalar bank.
; RUN: gcn compile --mcpu gfx1100 --stop-after select-banks
; CHECK: :sgpr(i32) = G_MUL
; CHECK: :sgpr(i32) = G_XOR

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  br label %first
second:
  %flipped = xor i32 %square, 5
  store i32 %flipped, ptr addrspace(1) %out
  ret void
first:
  %square = mul i32 %n, %n
  store volatile i32 %square, ptr addrspace(1) %out
  br label %second
}
