; What upstream's import drops reaches the LLVM dialect, without a warning.

; RUN: spv-translate --import-llvm %s 2> %t.err | FileCheck %s
; RUN: count 0 < %t.err
; RUN: llvm-as %s -o - | spv-translate --import-llvm | FileCheck %s

target datalayout = "e-i64:64-v16:16-v24:32-v96:128-n8:16:32:64-G1"
target triple = "spir64"

; CHECK: llvm.data_layout = "e-i64:64-v16:16-v24:32-v96:128-n8:16:32:64-G1"
; CHECK-SAME: spv.metadata = {opencl.ocl.version = {{\[\[}}3 : i32, 0 : i32]]}

; CHECK: llvm.mlir.global {{.*}} @flag
; CHECK-SAME: spv.metadata = {spirv.Decorations = {{\[\[}}21 : i32]]}
@flag = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 21}}

; CHECK-LABEL: llvm.func spir_kernelcc @kernel
; CHECK-SAME: reqd_work_group_size = array<i32: 4, 2, 1>
; CHECK-SAME: kernel_arg_name = ["out"]
; CHECK-SAME: spirv.ExecutionMode = {{\[\[}}35 : i32, 8 : i32]]
define spir_kernel void @kernel(ptr addrspace(1) %out) convergent
    !kernel_arg_name !{!"out"} !reqd_work_group_size !{i32 4, i32 2, i32 1}
    !unknown !{} {
entry:
; CHECK: %[[TOKEN:.*]] = llvm.call_intrinsic "llvm.experimental.convergence.entry"
  %token = call token @llvm.experimental.convergence.entry()
; CHECK: llvm.call @vote() ["convergencectrl"(%[[TOKEN]] : !llvm.token)]
  %x = call float @vote() [ "convergencectrl"(token %token) ]
; CHECK: "llvm.spv.wave.is.first.lane"() ["convergencectrl"(%[[TOKEN]] : !llvm.token)]
  %first = call i1 @llvm.spv.wave.is.first.lane() [ "convergencectrl"(token %token) ]
; CHECK: llvm.fdiv {{.*}} {spv.metadata = {fpmath = [2.500000e+00 : f32]}}
  %y = fdiv float %x, %x, !fpmath !{float 2.5}
  br label %loop
loop:
; CHECK: llvm.cond_br {{.*}} {loop_annotation = #{{.*}}}
  br i1 poison, label %loop, label %exit, !llvm.loop !2
exit:
  ret void
}

declare float @vote() convergent

!opencl.ocl.version = !{!0}
!spirv.ExecutionMode = !{!1}
!0 = !{i32 3, i32 0}
!1 = !{ptr @kernel, i32 35, i32 8}
!2 = distinct !{!2, !{!"llvm.loop.unroll.count", i32 4}, !{!"vendor.hint"}}
