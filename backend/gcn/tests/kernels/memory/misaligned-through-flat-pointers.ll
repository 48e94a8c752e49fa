; Eight bytes go through odd addresses in the LDS and in scratch memory.
; RUN: gcn run %everywhere --global 1 --local 1 i32:1 u64[]:72623859790382856,0,0
; CHECK: :72623859790382856,72623859790382856,283686952306183

@shared = addrspace(3) global [16 x i8] poison

define amdgpu_kernel void @k(i32 %odd, ptr addrspace(1) %data) {
  %private = alloca [16 x i8], align 4, addrspace(5)
  %first = addrspacecast ptr addrspace(5) %private to ptr
  %second = addrspacecast ptr addrspace(3) @shared to ptr
  %x = load i64, ptr addrspace(1) %data
  %a = getelementptr i8, ptr %first, i32 %odd
  store volatile i64 %x, ptr %a, align 1
  %own = getelementptr i8, ptr addrspace(5) %private, i32 %odd
  %y = load volatile i64, ptr addrspace(5) %own, align 1
  %out = getelementptr i64, ptr addrspace(1) %data, i32 1
  store i64 %y, ptr addrspace(1) %out
  %local = getelementptr i8, ptr addrspace(3) @shared, i32 %odd
  store volatile i64 %y, ptr addrspace(3) %local, align 1
  %b = getelementptr i8, ptr %second, i32 2
  %z = load volatile i56, ptr %b, align 2
  %wide = zext i56 %z to i64
  %last = getelementptr i64, ptr addrspace(1) %data, i32 2
  store i64 %wide, ptr addrspace(1) %last
  ret void
}
