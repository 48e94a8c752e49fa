; RUN: gcn compile --filetype asm -o - --mcpu gfx1030
; RUN: gcn compile --filetype asm -o - --mcpu gfx1100
; RUN: gcn compile --filetype asm -o - --mcpu gfx1201
; CHECK: image_bvh64_intersect_ray v[{{\d+:\d+}}], {{.*}} a16

define <4 x i32> @f(<4 x i32> inreg %tree, i64 %node, float %extent, <3 x float> %origin, <3 x half> %to, <3 x half> %inverse) {
  %hit = call <4 x i32> @llvm.amdgcn.image.bvh.intersect.ray.i64.v3f16(i64 %node, float %extent, <3 x float> %origin, <3 x half> %to, <3 x half> %inverse, <4 x i32> %tree)
  ret <4 x i32> %hit
}
