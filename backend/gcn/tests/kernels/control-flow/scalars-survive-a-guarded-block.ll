; A uniform branch inside a divergent one makes a scalar phi, and another scalar lives across both.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1 i32:3
; CHECK: :12,47,12,47{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %kept = mul i32 %n, 4
  %is_odd = trunc i32 %lane to i1
  br i1 %is_odd, label %odd, label %done
odd:
  %is_three = icmp eq i32 %n, 3
  br i1 %is_three, label %three, label %merge
three:
  %more = add i32 %n, 4
  br label %merge
merge:
  %scalar = phi i32 [%n, %odd], [%more, %three]
  %scaled = mul i32 %scalar, 5
  br label %done
done:
  %part = phi i32 [0, %entry], [%scaled, %merge]
  %result = add i32 %part, %kept
  store i32 %result, ptr addrspace(1) %at
  ret void
}
