; The callee writes all lanes of its registers, while lanes 0 and 2 wait with values of their own.
; RUN: gcn run %everywhere --global 4 --local 4 i32[4]:-1
; NOT-ON: gfx700
; CHECK: :0,110,14,124{{\n}}

define i32 @from_neighbour(i32 %x) noinline {
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 100)
  %swapped = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %all, i32 177, i32 15, i32 15, i1 false)
  %more = add i32 %swapped, 3
  %value = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %more)
  ret i32 %value
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %kept = mul i32 %lane, 7
  %is_odd = trunc i32 %lane to i1
  br i1 %is_odd, label %odd, label %done
odd:
  %answer = call i32 @from_neighbour(i32 %lane)
  br label %done
done:
  %part = phi i32 [0, %entry], [%answer, %odd]
  %result = add i32 %part, %kept
  store i32 %result, ptr addrspace(1) %at
  ret void
}
