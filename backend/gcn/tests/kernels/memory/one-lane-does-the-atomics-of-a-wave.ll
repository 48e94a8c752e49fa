; Two lanes in three update five cells. Each sees what it would have seen had they gone in order.
; RUN: gcn run --mcpu gfx900 --global 40 --local 40 i32[5]:4 i32[40]:0
; RUN: gcn run --mcpu gfx942 --global 40 --local 40 i32[5]:4 i32[40]:0
; RUN: gcn run --mcpu gfx1100 --mattr +wavefrontsize64 --global 40 --local 40 i32[5]:4 i32[40]:0
; RUN: gcn run --mcpu gfx942 -O0 --global 40 --local 40 i32[5]:4 i32[40]:0
; CHECK: :511,-178,4,38,13
; CHECK: :0,20,20,0,18,12,0,14,13,0,18,20,0,28,33,0,44,52,0,66,77,0,94,108,0,128,145,0,168,188,0,214,237,0,266,292,0,324,353,0

define amdgpu_kernel void @k(ptr addrspace(1) %cells, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %rest = urem i32 %lane, 3
  %takes_part = icmp ne i32 %rest, 0
  br i1 %takes_part, label %update, label %done
update:
  %cell0 = getelementptr i32, ptr addrspace(1) %cells, i32 0
  %old0 = atomicrmw add ptr addrspace(1) %cell0, i32 %lane syncscope("agent") monotonic
  %cell1 = getelementptr i32, ptr addrspace(1) %cells, i32 1
  %old1 = atomicrmw sub ptr addrspace(1) %cell1, i32 7 syncscope("agent") monotonic
  %cell2 = getelementptr i32, ptr addrspace(1) %cells, i32 2
  %old2 = atomicrmw xor ptr addrspace(1) %cell2, i32 5 syncscope("agent") monotonic
  %cell3 = getelementptr i32, ptr addrspace(1) %cells, i32 3
  %old3 = atomicrmw max ptr addrspace(1) %cell3, i32 %lane syncscope("agent") monotonic
  %cell4 = getelementptr i32, ptr addrspace(1) %cells, i32 4
  %old4 = atomicrmw or ptr addrspace(1) %cell4, i32 9 syncscope("agent") monotonic
  %sum1 = add i32 %old0, %old1
  %sum2 = add i32 %sum1, %old2
  %sum3 = add i32 %sum2, %old3
  %sum4 = add i32 %sum3, %old4
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %sum4, ptr addrspace(1) %at
  br label %done
done:
  ret void
}
