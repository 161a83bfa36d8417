; A lane out of range is only poison, so it must not reach other memory.
;
; REQUIRES: spirv-tools
; RUN: spv-compile %s --validate -o - | spirv-dis | FileCheck %s
; RUN: spv-compile %s --target-env=vulkan --validate -o - | spirv-dis | FileCheck %s

target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p, <4 x i32> %four, <3 x i32> %three, i32 %i) {
  ; CHECK:      %[[MASKED:.*]] = OpBitwiseAnd %uint %{{.*}} %uint_3
  ; CHECK-NEXT: OpVectorExtractDynamic %uint %{{.*}} %[[MASKED]]
  %x = extractelement <4 x i32> %four, i32 %i
  ; CHECK-NEXT: %[[EXISTS:.*]] = OpULessThan %bool %{{.*}} %uint_3
  ; CHECK-NEXT: %[[CHOSEN:.*]] = OpSelect %uint %[[EXISTS]] %{{.*}} %uint_0
  ; CHECK-NEXT: OpVectorInsertDynamic {{.*}} %[[CHOSEN]]
  %changed = insertelement <3 x i32> %three, i32 %x, i32 %i
  ; CHECK-NEXT: %[[SMALL:.*]] = OpUMod
  ; CHECK-NEXT: OpVectorExtractDynamic %uint %{{.*}} %[[SMALL]]
  %small = urem i32 %i, 3
  %y = extractelement <3 x i32> %changed, i32 %small
  store i32 %y, ptr addrspace(1) %p
  ret void
}
