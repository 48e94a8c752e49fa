; The scalar input of a divergent phi is copied on its own edge.
; RUN: gcn compile --mcpu gfx1100 --stop-after select-banks
; CHECK: :sgpr(i32) = G_MUL
; CHECK-NEXT: :vgpr(i32) = COPY
; CHECK-NEXT: JUMP
; CHECK: :vgpr(i32) = PHI

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %is_odd = trunc i32 %lane to i1
  br i1 %is_odd, label %odd, label %done
odd:
  %square = mul i32 %n, %n
  br label %done
done:
  %x = phi i32 [%lane, %entry], [%square, %odd]
  store i32 %x, ptr addrspace(1) %out
  ret void
}
