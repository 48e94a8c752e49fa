; The resource stays clear of the arguments, and is found in the way of each triple.
; RUN: gcn shade %everywhere --live 3 --vgpr u32:1,2 --show u32 --returned-vgprs 1 u32:5,6,7
; RUN: gcn shade %everywhere --mtriple amdgcn-mesa-mesa3d --live 3 --vgpr u32:1,2 --show u32 --returned-vgprs 1 u32:5,6,7
; CHECK: v0 = 6,7

define amdgpu_cs float @main(<3 x i32> inreg %words, i32 %index) {
  %array = alloca <3 x i32>, addrspace(5)
  store volatile <3 x i32> %words, ptr addrspace(5) %array
  %place = getelementptr i32, ptr addrspace(5) %array, i32 %index
  %word = load volatile float, ptr addrspace(5) %place
  ret float %word
}
