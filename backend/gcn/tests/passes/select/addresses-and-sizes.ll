; A kernel has no return address.
; RUN: gcn run --mcpu gfx900 --global 1 --local 1 --kernel k i32[1]:0
; RUN: gcn run --mcpu gfx942 --global 1 --local 1 --kernel k i32[1]:0
; RUN: gcn run --mcpu gfx1100 --global 1 --local 1 --kernel k i32[1]:0
; RUN: gcn run --mcpu gfx1201 --global 1 --local 1 --kernel k i32[1]:0
; CHECK: :141

@shared = addrspace(3) global [10 x i32] poison
@known = addrspace(1) global i32 100

define internal i32 @has_caller() noinline {
  %address = call ptr @llvm.returnaddress(i32 0)
  %is_known = icmp ne ptr %address, null
  %word = zext i1 %is_known to i32
  ret i32 %word
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  store volatile i32 1, ptr addrspace(3) @shared
  %size = call i32 @llvm.amdgcn.groupstaticsize()
  %null = call ptr @llvm.returnaddress(i32 0)
  %zero = ptrtoint ptr %null to i32
  %own = call i32 @has_caller()
  %known = load volatile i32, ptr addrspace(1) @known
  %a = add i32 %size, %zero
  %b = add i32 %own, %known
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
