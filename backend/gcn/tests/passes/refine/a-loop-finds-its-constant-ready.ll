; The selector is loaded once, the count is tested after its step, and the way back needs no copy.
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK: s_mov_b32 {{s\d+}}, 0x10203
; CHECK: {{\.L\w+:}}
; CHECK-NOT: _mov_b32
; CHECK: s_cbranch_scc1

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 4
  %x = load volatile i32, ptr addrspace(1) %at
  %swapped = call i32 @llvm.bswap.i32(i32 %x)
  store volatile i32 %swapped, ptr addrspace(1) %at
  %goes_on = icmp ult i32 %i, 96
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}
