; A little of everything that the readers take. `sampler.bc` is this file through `llvm-as` of LLVM 22.

target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-A5-G1"
target triple = "amdgcn-amd-amdhsa"

%pair = type { i8, %inner }
%inner = type <{ i16, [2 x float] }>

@tile = internal addrspace(3) global [16 x i32] undef, align 16
@dynamic = external addrspace(3) global [0 x i8]
@text = private addrspace(4) constant [4 x i8] c"a\0Ab\00"
@mixed = protected addrspace(1) global %pair { i8 -1, %inner <{ i16 2, [2 x float] [float 1.0, float 0.0] }> }
@table = weak addrspace(1) constant [2 x ptr] [ptr @helper, ptr addrspacecast (ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @text, i64 2) to ptr)]
@wide = addrspace(1) externally_initialized constant { i128, <3 x i16> } { i128 -2, <3 x i16> <i16 1, i16 poison, i16 3> }
@llvm.used = appending addrspace(1) global [1 x ptr] [ptr @helper], section "llvm.metadata"

@other_name = hidden alias i32 (i8, %pair), ptr @helper

define internal fastcc signext i16 @helper(i8 zeroext %byte, %pair %both) {
  %half = extractvalue %pair %both, 1, 0
  %wider = zext nneg i8 %byte to i16
  %sum = add nuw nsw i16 %half, %wider
  ret i16 %sum
}

declare void @elsewhere(ptr, <2 x half>)

define amdgpu_kernel void @everything(ptr addrspace(1) noalias readonly align 16 %in, ptr addrspace(1) inreg %out, ptr addrspace(4) byref(%pair) align 8 %record, i32 %count) #0 !reqd_work_group_size !3 !kernel_arg_type !4 !dbg !12 {
entry:
  %slots = alloca [4 x i32], i32 2, align 8, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x(), !dbg !14
    #dbg_value(i32 %id, !15, !DIExpression(), !14)
  %both = load %pair, ptr addrspace(4) %record, align 8, !invariant.load !5
  %changed = insertvalue %pair %both, i16 7, 1, 0
  %short = tail call fastcc signext i16 @other_name(i8 zeroext 200, %pair %changed)
  call void @llvm.memcpy.p5.p1.i64(ptr addrspace(5) align 8 %slots, ptr addrspace(1) align 4 %in, i64 32, i1 true)
  switch i16 %short, label %loop [
    i16 -1, label %done
    i16 5, label %done
  ]

late:
  %quotient = fdiv arcp contract float %element, 3.0, !fpmath !6
  %negated = fneg fast float %quotient
  %less = fcmp nnan olt float %negated, 0x7FF8000000000000
  %picked = select i1 %less, ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr null
  call void @elsewhere(ptr %picked, <2 x half> splat (half 0xH3C00))
  %next = sub nsw i32 %index, 1
  %again = icmp sgt i32 %next, %count
  br i1 %again, label %loop, label %done

loop:
  %index = phi i32 [ %id, %entry ], [ %next, %late ]
  %flat = phi ptr [ addrspacecast (ptr addrspace(3) @dynamic to ptr), %entry ], [ %picked, %late ]
  %address = getelementptr inbounds [3 x <4 x float>], ptr addrspace(1) %in, i32 %index, i64 2
  %vector = load volatile <4 x float>, ptr addrspace(1) %address, align 16, !nontemporal !7
  %mixed = shufflevector <4 x float> %vector, <4 x float> zeroinitializer, <3 x i32> <i32 5, i32 poison, i32 0>
  %filled = insertelement <3 x float> %mixed, float -0.0, i64 1
  %element = extractelement <3 x float> %filled, i32 %index
  store atomic i32 %index, ptr addrspace(3) getelementptr inbounds ([16 x i32], ptr addrspace(3) @tile, i32 0, i32 3) syncscope("workgroup") release, align 4
  fence syncscope("agent-one-as") acquire, !mmra !8
  %old = atomicrmw fadd ptr %flat, float %element monotonic, align 4, !noalias.addrspace !9, !amdgpu.no.remote.memory !5
  br label %late

done:
  %swap = cmpxchg weak ptr addrspace(1) %out, i64 0, i64 -9223372036854775808 release acquire, align 8
  %swapped = extractvalue { i64, i1 } %swap, 1
  %frozen = freeze i1 %swapped
  %huge = select i1 %frozen, i128 18446744073709551616, i128 3
  %shifted = lshr exact i128 %huge, 1
  %pointer = inttoptr i128 %shifted to ptr addrspace(1)
  store ptr addrspace(1) %pointer, ptr addrspace(1) %out, align 8
  ret void

nowhere:
  unreachable
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.memcpy.p5.p1.i64(ptr addrspace(5), ptr addrspace(1), i64, i1)

attributes #0 = { nounwind memory(readwrite) "amdgpu-flat-work-group-size"="1,128" "amdgpu-no-queue-ptr" "amdgpu-waves-per-eu"="2" "denormal-fp-math-f32"="preserve-sign,ieee" "target-cpu"="gfx1100" "uniform-work-group-size"="true" }

!llvm.module.flags = !{!0, !16}
!opencl.ocl.version = !{!1}
!llvm.printf.fmts = !{!2}
!llvm.dbg.cu = !{!10}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 2, i32 0}
!2 = !{!"1:1:4:%d\5Cn"}
!3 = !{i32 64, i32 2, i32 1}
!4 = !{!"float4*", !"ulong*", !"struct pair", !"int"}
!5 = !{}
!6 = !{float 2.5}
!7 = !{i32 1}
!8 = !{!"amdgpu-synchronize-as", !"local"}
!9 = !{i32 5, i32 6}
!10 = distinct !DICompileUnit(language: DW_LANG_C, file: !11, emissionKind: FullDebug)
!11 = !DIFile(filename: "sampler (1).c", directory: ".")
!12 = distinct !DISubprogram(name: "everything", file: !11, type: !13, spFlags: DISPFlagDefinition, unit: !10)
!13 = !DISubroutineType(types: !5)
!14 = !DILocation(line: 2, column: 3, scope: !12)
!15 = !DILocalVariable(name: "id", scope: !12, file: !11, line: 2)
!16 = !{i32 2, !"Debug Info Version", i32 3}
