; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: s_barrier_signal_isfirst -1
; CHECK: s_barrier_wait
; CHECK: s_get_barrier_state s{{\d+}}, m0

define void @k(i32 inreg %id, ptr addrspace(1) %out) {
  %first = call i1 @llvm.amdgcn.s.barrier.signal.isfirst(i32 -1)
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  %state = call i32 @llvm.amdgcn.s.get.barrier.state(i32 %id)
  %r = select i1 %first, i32 %state, i32 0
  store volatile i32 %r, ptr addrspace(1) %out
  ret void
}
