; An immediate, an SGPR, and both. Each loses its two low bits, so the SGPR must be known to have none.
; RUN: gcn compile --mcpu gfx900 --filetype asm -o -
; RUN: gcn compile --mcpu gfx942 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1100 --filetype asm -o -
; RUN: gcn compile --mcpu gfx1201 --filetype asm -o -
; CHECK: s_load_{{dword|b32}} s{{\d+}}, s[0:1], 0x40
; CHECK: s_load_{{dword|b32}} s{{\d+}}, s[0:1], s{{\d+}}{{( offset:0x0)?\n}}
; CHECK: s_load_{{dword|b32}} s{{\d+}}, s[0:1], s{{\d+}} offset:0x40

define amdgpu_cs i32 @immediate(ptr addrspace(4) inreg %base) {
  %at = getelementptr inbounds i8, ptr addrspace(4) %base, i64 64
  %r = load i32, ptr addrspace(4) %at
  ret i32 %r
}

define amdgpu_cs i32 @register(ptr addrspace(4) inreg %base, i32 inreg %index) {
  %offset = shl i32 %index, 2
  %wide = zext i32 %offset to i64
  %at = getelementptr inbounds i8, ptr addrspace(4) %base, i64 %wide
  %r = load i32, ptr addrspace(4) %at
  ret i32 %r
}

define amdgpu_cs i32 @both(ptr addrspace(4) inreg %base, i32 inreg %index) {
  %offset = shl i32 %index, 2
  %wide = zext i32 %offset to i64
  %near = getelementptr inbounds i8, ptr addrspace(4) %base, i64 %wide
  %at = getelementptr inbounds i8, ptr addrspace(4) %near, i64 64
  %r = load i32, ptr addrspace(4) %at
  ret i32 %r
}
