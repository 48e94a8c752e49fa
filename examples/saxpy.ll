; y[i] = a * x[i] + y[i] for each i below n, in workgroups of 64.
;
;   gcn run examples/saxpy.ll --mcpu gfx1100 --global 4 --local 4 i32:4 f32:2 'f32[]:1,2,3,4' 'f32[]:10,20,30,40'

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @saxpy(i32 %n, float %a, ptr addrspace(1) %x, ptr addrspace(1) %y) #0 {
entry:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, 64
  %i = add i32 %first, %item
  %in_range = icmp ult i32 %i, %n
  br i1 %in_range, label %update, label %done

update:
  %index = zext i32 %i to i64
  %x_at = getelementptr inbounds float, ptr addrspace(1) %x, i64 %index
  %y_at = getelementptr inbounds float, ptr addrspace(1) %y, i64 %index
  %x_i = load float, ptr addrspace(1) %x_at
  %y_i = load float, ptr addrspace(1) %y_at
  %sum = call float @llvm.fma.f32(float %a, float %x_i, float %y_i)
  store float %sum, ptr addrspace(1) %y_at
  br label %done

done:
  ret void
}

declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workitem.id.x()
declare float @llvm.fma.f32(float, float, float)

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" "amdgpu-no-implicitarg-ptr" }
