; A word and a pair in SGPRs and in VGPRs, and a lane mask.
; RUN: gcn run %everywhere --global 2 --local 2 i64[2]:0 i32:1
; CHECK: :30064771183,47244640378{{\n}}

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i64, ptr addrspace(1) %out, i32 %lane
  %is_one = icmp eq i32 %n, 1
  br i1 %is_one, label %one, label %uniform
one:
  store volatile i64 0, ptr addrspace(1) %at
  br label %uniform
uniform:
  %word = phi i32 [100, %one], [200, %entry]
  %pair = phi i64 [12884901889, %one], [1, %entry]
  %is_odd = trunc i32 %lane to i1
  br i1 %is_odd, label %odd, label %divergent
odd:
  store volatile i64 0, ptr addrspace(1) %at
  br label %divergent
divergent:
  %own_word = phi i32 [20, %odd], [10, %uniform]
  %own_pair = phi i64 [34359738368, %odd], [17179869184, %uniform]
  %mask = phi i1 [true, %odd], [false, %uniform]
  %words = add i32 %word, %own_word
  %wide = zext i32 %words to i64
  %bit = zext i1 %mask to i64
  %pairs = add i64 %pair, %own_pair
  %most = add i64 %pairs, %wide
  %all = add i64 %most, %bit
  store i64 %all, ptr addrspace(1) %at
  ret void
}
