; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; CHECK: global_load_b64
; CHECK-NOT: s_waitcnt
; CHECK: global_load_b32
; CHECK: v_mul_f32

define float @f(ptr addrspace(1) %p, ptr addrspace(1) %q, i1 %wanted) {
entry:
  %pair = load <2 x float>, ptr addrspace(1) %p
  %x = extractelement <2 x float> %pair, i32 0
  %y = extractelement <2 x float> %pair, i32 1
  %product = fmul float %x, %y
  br i1 %wanted, label %load, label %join
load:
  %loaded = load float, ptr addrspace(1) %q
  br label %join
join:
  %z = phi float [ %loaded, %load ], [ 0.0, %entry ]
  %sum = fadd float %product, %z
  ret float %sum
}
