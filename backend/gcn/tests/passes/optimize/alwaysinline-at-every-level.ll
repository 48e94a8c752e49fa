; RUN: gcn compile --filetype asm -o - --mcpu gfx1100
; RUN: gcn compile --filetype asm -o - --mcpu gfx1100 -O0
; CHECK-NOT: {{swappc|magnitude|distance}}
; CHECK: .end_amdgpu_metadata

define internal i32 @magnitude(i32 %x) alwaysinline {
entry:
  %is_negative = icmp slt i32 %x, 0
  br i1 %is_negative, label %flip, label %keep
flip:
  %flipped = sub i32 0, %x
  ret i32 %flipped
keep:
  ret i32 %x
}

define internal i32 @distance(i32 %a, i32 %b) alwaysinline {
  %difference = sub i32 %a, %b
  %result = call i32 @magnitude(i32 %difference)
  ret i32 %result
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %near = call i32 @distance(i32 %lane, i32 2)
  %result = call i32 @distance(i32 %near, i32 1)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}
