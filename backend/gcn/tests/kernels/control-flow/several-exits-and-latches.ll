; Lanes 0 and 1 leave by one exit and the others by another. Odd and even lanes have their own latches.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1
; CHECK: :100,101,202,202{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %is_odd = trunc i32 %lane to i1
  br label %head
head:
  %i = phi i32 [0, %entry], [%odd_next, %odd], [%even_next, %even]
  %is_spent = icmp eq i32 %i, 2
  br i1 %is_spent, label %spent, label %search
search:
  %is_found = icmp eq i32 %i, %lane
  br i1 %is_found, label %found, label %pick
pick:
  br i1 %is_odd, label %odd, label %even
odd:
  %odd_next = add i32 %i, 1
  br label %head
even:
  %even_next = sub i32 %i, -1
  br label %head
found:
  %early = add i32 %i, 100
  br label %done
spent:
  %late = add i32 %i, 200
  br label %done
done:
  %result = phi i32 [%early, %found], [%late, %spent]
  store i32 %result, ptr addrspace(1) %at
  ret void
}
