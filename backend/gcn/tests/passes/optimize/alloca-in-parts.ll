; A struct that is copied whole and written on one path only becomes values and a phi or a select.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK-NOT: {{G_ALLOCA|G_MEMCPY|private}}
; CHECK: G_RETURN

define i32 @f(i1 %c, i32 %x) {
entry:
  %a = alloca { i32, i32 }, addrspace(5)
  %b = alloca { i32, i32 }, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) %a, i8 0, i32 8, i1 false)
  br i1 %c, label %write, label %copy
write:
  %field = getelementptr i8, ptr addrspace(5) %a, i32 4
  store i32 %x, ptr addrspace(5) %field
  br label %copy
copy:
  call void @llvm.memcpy.p5.p5.i32(ptr addrspace(5) %b, ptr addrspace(5) %a, i32 8, i1 false)
  %copied = getelementptr i8, ptr addrspace(5) %b, i32 4
  %y = load i32, ptr addrspace(5) %copied
  ret i32 %y
}
