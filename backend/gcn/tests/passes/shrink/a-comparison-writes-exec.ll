; A comparison that only guards a block writes exec. One that is read again does not.
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: guard:
; CHECK: v_cmpx_
; CHECK: again:
; CHECK-NOT: v_cmpx_

define void @guard(ptr addrspace(1) %out, i32 %x) {
  %is_small = icmp ult i32 %x, 9
  br i1 %is_small, label %write, label %done
write:
  store i32 %x, ptr addrspace(1) %out
  br label %done
done:
  %is_seven = icmp eq i32 %x, 7
  %y = select i1 %is_seven, i32 5, i32 6
  store volatile i32 %y, ptr addrspace(1) %out
  ret void
}

define void @again(ptr addrspace(1) %out, i32 %x) {
  %is_small = icmp ult i32 %x, 9
  br i1 %is_small, label %write, label %done
write:
  store i32 %x, ptr addrspace(1) %out
  br label %done
done:
  %y = select i1 %is_small, i32 5, i32 6
  store volatile i32 %y, ptr addrspace(1) %out
  ret void
}
