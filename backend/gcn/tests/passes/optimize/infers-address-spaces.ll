; A flat pointer that can only be into the LDS is made one of the LDS, through a select too.
; RUN: gcn compile --mcpu gfx1100 -O3 --stop-after optimize
; CHECK: G_STORE {{.*}}(local

@tile = internal addrspace(3) global [64 x i32] undef

define amdgpu_kernel void @k(i32 %i, i1 %c) {
  %flat = addrspacecast ptr addrspace(3) @tile to ptr
  %other = getelementptr inbounds i32, ptr %flat, i32 %i
  %at = select i1 %c, ptr %flat, ptr %other
  store i32 1, ptr %at
  ret void
}
