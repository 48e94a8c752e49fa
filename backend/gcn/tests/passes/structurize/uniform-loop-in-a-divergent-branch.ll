; It keeps its scalar branch.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: s_cbranch_execz
; CHECK: global_store
; CHECK: s_cbranch_scc

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %is_odd = trunc i32 %lane to i1
  br i1 %is_odd, label %loop, label %done
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  store volatile i32 %i, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %goes_on = icmp ult i32 %next, %n
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}
