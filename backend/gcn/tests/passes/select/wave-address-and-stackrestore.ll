; Where scratch memory is a buffer, the stack pointer counts the bytes of a whole wave.
; RUN: gcn compile --filetype asm -o - --mcpu gfx900
; CHECK: s_lshr_b32 s{{\d+}}, s{{\d+}}, 6
; CHECK: s_lshl_b32 s{{\d+}}, s{{\d+}}, 6
; CHECK: s_lshl_b32 s{{\d+}}, s{{\d+}}, 6
; CHECK: s_mov_b32 s32,

define void @f(i32 inreg %count) {
  %saved = call ptr addrspace(5) @llvm.stacksave.p5()
  %room = alloca i32, i32 %count, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %room
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  ret void
}
