; Both elements have one base, and so become one load.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: global_load_b64
; CHECK-NOT: global_load

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = add nuw nsw i32 %n, %lane
  %next = add nuw nsw i32 %lane, 1
  %second = add nuw nsw i32 %n, %next
  %a_at = getelementptr i32, ptr addrspace(1) %out, i32 %first
  %b_at = getelementptr i32, ptr addrspace(1) %out, i32 %second
  %a = load i32, ptr addrspace(1) %a_at
  %b = load i32, ptr addrspace(1) %b_at
  %x = xor i32 %a, %b
  store i32 %x, ptr addrspace(1) %out
  ret void
}
