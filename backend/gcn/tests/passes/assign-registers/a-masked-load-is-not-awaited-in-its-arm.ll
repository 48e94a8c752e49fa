; The words are wanted in another order, but move only where they are used.
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; CHECK: global_load_dwordx2
; CHECK-NOT: s_waitcnt
; CHECK: exec
; CHECK: global_store_dwordx2

define void @f(ptr addrspace(1) %p, i1 %wanted) {
entry:
  br i1 %wanted, label %load, label %join
load:
  %loaded = load <2 x i32>, ptr addrspace(1) %p
  br label %join
join:
  %pair = phi <2 x i32> [ %loaded, %load ], [ zeroinitializer, %entry ]
  %swapped = shufflevector <2 x i32> %pair, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i32> %swapped, ptr addrspace(1) %p
  ret void
}
