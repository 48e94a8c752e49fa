; Operations that take many kinds of pattern: nested, commuted, guarded, with modifiers and with second results.

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.uadd.sat.i32(i32, i32)
declare i64 @llvm.ctlz.i64(i64, i1)
declare float @llvm.sqrt.f32(float)
declare float @llvm.exp.f32(float)

define amdgpu_kernel void @integers(ptr addrspace(1) %out, i32 %n, i64 %wide) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %uniform = udiv i32 %n, 7
  %field = lshr i32 %id, 3
  %masked = and i32 %field, 15
  %shifted = mul i32 %masked, 16
  %sum = add i32 %uniform, %shifted
  %saturated = call i32 @llvm.uadd.sat.i32(i32 %sum, i32 %n)
  %signed = srem i32 %saturated, %n
  %long = sext i32 %signed to i64
  %quotient = udiv i64 %wide, %long
  %zeros = call i64 @llvm.ctlz.i64(i64 %quotient, i1 false)
  %is_small = icmp ult i64 %zeros, 9
  %is_first = icmp eq i32 %n, 0
  %both = and i1 %is_small, %is_first
  %chosen = select i1 %both, i64 %quotient, i64 %wide
  store i64 %chosen, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @floats(ptr addrspace(1) %out, float %scale) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x = uitofp i32 %id to float
  %product = fmul contract float %x, %scale
  %difference = fsub contract float 1.0, %product
  %quotient = fdiv float %difference, %x
  %rough = fdiv afn float %quotient, %scale
  %root = call float @llvm.sqrt.f32(float %rough)
  %power = call float @llvm.exp.f32(float %root)
  %wide = fpext float %power to double
  %negated = fneg double %wide
  %half = fptrunc double %negated to half
  %whole = fptosi half %half to i64
  store i64 %whole, ptr addrspace(1) %out
  ret void
}
