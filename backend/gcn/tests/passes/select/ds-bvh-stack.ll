; RUN: gcn compile --filetype asm -o - --mcpu gfx1100
; RUN: gcn compile --filetype asm -o - --mcpu gfx1201
; CHECK: ds_bvh_stack_{{(push4_pop1_)?}}rtn_b32 v{{\d+}}, v0, v1, v[2:5] offset:1

define {i32, i32} @f(i32 %address, i32 %last, <4 x i32> %nodes) {
  %next = call {i32, i32} @llvm.amdgcn.ds.bvh.stack.rtn(i32 %address, i32 %last, <4 x i32> %nodes, i32 1)
  ret {i32, i32} %next
}
