; Each side runs under its mask, and the join has all lanes again.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK: exec
; CHECK: s_cbranch_execz
; CHECK: global_store
; CHECK: exec
; CHECK: s_cbranch_execz
; CHECK: global_store
; CHECK: exec
; CHECK: global_store_b{{8|yte}}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %condition = icmp ult i32 %lane, 9
  br i1 %condition, label %then, label %else
then:
  store volatile i32 1, ptr addrspace(1) %out
  br label %done
else:
  store volatile i16 2, ptr addrspace(1) %out
  br label %done
done:
  store volatile i8 3, ptr addrspace(1) %out
  ret void
}
