; A target can state one device's limits, and float controls for some widths.
;
; DEFINE: %{compile} = spv-compile %s -o %t.spv --target-env
; RUN: %{compile}=vulkan1.2+Float64 2>&1 | FileCheck %s --check-prefix=GUARANTEED
; GUARANTEED: warning: 'k' needs 512 work-items in a group, but vulkan1.2 guarantees only 128
; RUN: not %{compile}=vulkan+subgroup24 2>&1 | FileCheck %s --check-prefix=SUBGROUP
; SUBGROUP: error: 'subgroup24' is not a size like subgroup32
; RUN: not %{compile}=vulkan+maxSize=1 2>&1 | FileCheck %s --check-prefix=NAME
; NAME: error: unknown limit 'maxSize'; the limits are maxComputeWorkGroupInvocations,
; RUN: not %{compile}=vulkan+maxPushConstantsSize=x 2>&1 | FileCheck %s --check-prefix=NUMBER
; NUMBER: error: the limit maxPushConstantsSize takes a number, not 'x'
; RUN: not %{compile}=vulkan+DenormPreserve_f8 2>&1 | FileCheck %s --check-prefix=WIDTH
; WIDTH: error: 'DenormPreserve_f8' is not like DenormPreserve_f16_f32_f64
;
; DEFINE: %{limits} = +maxComputeWorkGroupInvocations=1024+maxComputeWorkGroupSizeX=512
; RUN: %{compile}=vulkan1.2+Float64+subgroup32+DenormPreserve_f16_f64%{limits} 2>&1 | count 0
; RUN: spv-translate --deserialize-spirv %t.spv | FileCheck %s --implicit-check-not='DenormPreserve('
; CHECK: DenormPreserve(64)
; RUN: %{compile}=opencl+maxComputeWorkGroupInvocations=256 2>&1 | FileCheck %s --check-prefix=STATED
; STATED: warning: 'k' needs 512 work-items in a group, but opencl guarantees only 256

target triple = "spirv64"

define spir_kernel void @k(ptr addrspace(1) %out, float %x, double %y) !reqd_work_group_size !{i32 512, i32 1, i32 1} {
  %square = fmul float %x, %x
  %wide = fpext float %square to double
  %sum = fadd double %wide, %y
  store double %sum, ptr addrspace(1) %out
  ret void
}
