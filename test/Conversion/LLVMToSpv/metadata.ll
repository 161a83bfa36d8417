; What the front end said reaches the binary.
; REQUIRES: spirv-tools

; RUN: spv-compile %s -o %t.spv && spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefixes CHECK,OLD
; RUN: spv-compile %s --target-env=spv1.4 -o %t.spv && spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefixes CHECK,NEW

target triple = "spir"

; CHECK-DAG: OpMemoryModel Physical32 OpenCL
; CHECK-DAG: OpSource OpenCL_C 300000
; CHECK-DAG: OpExecutionMode {{.*}} LocalSize 4 2 1
; CHECK-DAG: OpExecutionMode {{.*}} LocalSizeHint 8 1 1
; CHECK-DAG: OpExecutionMode {{.*}} VecTypeHint 262149
; CHECK-DAG: OpExecutionMode {{.*}} SubgroupsPerWorkgroup 2
; CHECK-DAG: OpString "kernel_arg_type.kernel.float*,"
; CHECK-DAG: OpName %out "out"
; CHECK-DAG: OpDecorate %out FuncParamAttr NoAlias
; CHECK-DAG: OpDecorate %out Alignment 16
; CHECK-DAG: OpDecorate %out Volatile
; CHECK-DAG: OpDecorate %out MaxByteOffset 64
; CHECK-DAG: LinkageAttributes "library" Import
; CHECK-DAG: LinkageAttributes "counter" Export
; CHECK-DAG: FPFastMathMode NotNaN|AllowRecip
; CHECK-DAG: SpecId 7
; CHECK-DAG: OpName {{.*}} "kernel.tile"
; NEW-DAG: NoSignedWrap
; OLD-DAG: OpLoopMerge {{.*}} Unroll
; NEW-DAG: OpLoopMerge {{.*}} PartialCount 4
; CHECK-DAG: OpAtomicIAdd %uint {{%[^ ]+}} %uint_2 %uint_772

@counter = addrspace(1) global i32 0
@tile = internal addrspace(3) global i32 undef

declare float @library()
declare i32 @_Z20__spirv_SpecConstantii(i32, i32)

define spir_kernel void @kernel(ptr addrspace(1) noalias align 16 %out)
    !kernel_arg_name !{!"out"} !kernel_arg_type !{!"float*"}
    !kernel_arg_type_qual !{!"volatile"}
    !spirv.ParameterDecorations !{!{!{i32 45, i32 64}}}
    !reqd_work_group_size !{i32 4, i32 2} !work_group_size_hint !{i32 8, i32 1, i32 1}
    !vec_type_hint !{<4 x float> poison, i32 0} {
entry:
  %limit = call i32 @_Z20__spirv_SpecConstantii(i32 7, i32 10)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = call float @library()
  %y = fdiv nnan arcp float 1.0, %x
  store float %y, ptr addrspace(1) %out
  atomicrmw add ptr addrspace(3) @tile, i32 1 syncscope("workgroup") release
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %limit
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!opencl.ocl.version = !{!1}
!spirv.ExecutionMode = !{!2}
!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 4}}
!1 = !{i32 3, i32 0}
!2 = !{ptr @kernel, i32 36, i32 2}
