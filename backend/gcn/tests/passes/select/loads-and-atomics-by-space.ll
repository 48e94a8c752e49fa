; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: global_load_
; CHECK: flat_atomic_add
; CHECK: ds_cmpst
; CHECK: scratch_store_

define void @k(ptr addrspace(1) %g, ptr %f, ptr addrspace(3) %l, ptr addrspace(5) %p) {
  %a = load volatile i32, ptr addrspace(1) %g
  %b = atomicrmw add ptr %f, i32 %a monotonic
  %c = cmpxchg ptr addrspace(3) %l, i32 %b, i32 1 monotonic monotonic
  %d = extractvalue {i32, i1} %c, 0
  store volatile i32 %d, ptr addrspace(5) %p
  ret void
}
