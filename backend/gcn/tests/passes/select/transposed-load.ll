; RUN: gcn compile --mcpu gfx950 --filetype asm -o -
; CHECK: ds_read_b64_tr_b16 v[{{.*}}], v0 offset:64

define void @k(ptr addrspace(3) %p, ptr addrspace(1) %out) {
  %at = getelementptr i8, ptr addrspace(3) %p, i32 64
  %r = call <4 x half> @llvm.amdgcn.ds.read.tr16.b64.v4f16(ptr addrspace(3) %at)
  store volatile <4 x half> %r, ptr addrspace(1) %out
  ret void
}
