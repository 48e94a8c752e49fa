; The origin and the direction come back in their own registers, so they are waited for too.
; RUN: gcn compile --filetype asm -o - --mcpu gfx1201
; CHECK: image_bvh8_intersect_ray v[{{\d+:\d+}}], [v[0:1], v[2:3], v[{{\d+:\d+}}], v[{{\d+:\d+}}], v{{\d+}}]
; CHECK: s_wait_bvhcnt 0x0
; CHECK: v_add_f32

define float @f(<4 x i32> inreg %tree, i64 %node, float %extent, i8 %mask, <3 x float> %origin, <3 x float> %to, i32 %offset) {
  %hit = call {<10 x i32>, <3 x float>, <3 x float>} @llvm.amdgcn.image.bvh8.intersect.ray(i64 %node, float %extent, i8 %mask, <3 x float> %origin, <3 x float> %to, i32 %offset, <4 x i32> %tree)
  %moved = extractvalue {<10 x i32>, <3 x float>, <3 x float>} %hit, 2
  %z = extractelement <3 x float> %moved, i32 2
  %twice = fadd float %z, %z
  ret float %twice
}
