; The second wave writes a word that the first waits for. The third takes no part.
; RUN: gcn run --mcpu gfx1250 --global 96 --local 96 i32[1]:0
; RUN: gcn run --mcpu gfx1250 -O0 --global 96 --local 96 i32[1]:0
; CHECK: :7

@pair = internal addrspace(3) global [2 x target("amdgcn.named.barrier", 0)] poison
@word = internal addrspace(3) global i32 poison

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %barrier = getelementptr target("amdgcn.named.barrier", 0), ptr addrspace(3) @pair, i32 1
  %wave = call i32 @llvm.amdgcn.wave.id()
  call void @llvm.amdgcn.s.barrier.init(ptr addrspace(3) %barrier, i32 2)
  call void @llvm.amdgcn.s.barrier.join(ptr addrspace(3) %barrier)
  call void @llvm.amdgcn.s.cluster.barrier()
  switch i32 %wave, label %end [i32 0, label %read
                                i32 1, label %write]
write:
  call void @llvm.amdgcn.s.sleep(i32 1)
  call void @llvm.amdgcn.s.sleep(i32 1)
  store i32 7, ptr addrspace(3) @word
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier.signal.var(ptr addrspace(3) %barrier, i32 0)
  br label %end
read:
  call void @llvm.amdgcn.s.barrier.signal.var(ptr addrspace(3) %barrier, i32 0)
  call void @llvm.amdgcn.s.barrier.wait(i16 1)
  fence syncscope("workgroup") acquire
  %seen = load i32, ptr addrspace(3) @word
  store i32 %seen, ptr addrspace(1) %out
  br label %end
end:
  ret void
}
