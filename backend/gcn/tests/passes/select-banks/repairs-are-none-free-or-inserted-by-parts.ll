; The product gets its bank for nothing, and the sum reads it as it is. The lane's number must be scalar and is read
; from the first lane just before its use. The resource is taken apart for that, and put together again.
; RUN: gcn compile --mcpu gfx1100 --stop-after select-banks --regbankselect fast
; CHECK: :vgpr(f32) = G_FMUL
; CHECK-NEXT: :vgpr(f32) = G_FADD
; CHECK: :sgpr(i32) = G_READFIRSTLANE
; CHECK-NEXT: G_READLANE
; CHECK: SPLIT
; CHECK-NEXT: G_READFIRSTLANE
; CHECK-NEXT: G_READFIRSTLANE
; CHECK-NEXT: G_READFIRSTLANE
; CHECK-NEXT: G_READFIRSTLANE
; CHECK-NEXT: :sgpr(v4i32) = COLLECT
; CHECK-NEXT: G_BUFFER_STORE

define amdgpu_kernel void @k(ptr addrspace(3) %in, float %x) {
  %square = fmul float %x, %x
  %sum = fadd float %square, %x
  %which = bitcast float %sum to i32
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %read = call i32 @llvm.amdgcn.readlane.i32(i32 %lane, i32 %which)
  %buffer = load <4 x i32>, ptr addrspace(3) %in
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 %read, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  ret void
}
