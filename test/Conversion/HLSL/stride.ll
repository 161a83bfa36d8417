; Only a store that would overrun its variable is taken for clang's store of a stride.
; RUN: spv-translate --import-llvm %s | spv-opt --spv-prepare-hlsl | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

; CHECK-LABEL: @overruns
; CHECK: llvm.store {{.*}} : i32, !llvm.ptr
define void @overruns(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %buffer) {
  %stride = alloca i32
  %count = call i32 @llvm.spv.resource.getdimensions.x(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %buffer)
  store i64 4, ptr %stride, align 4
  ret void
}

; CHECK-LABEL: @fits
; CHECK-COUNT-2: llvm.store {{.*}} : i64, !llvm.ptr
define void @fits(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %buffer, ptr %unknown) {
  %two = alloca i32, i32 2
  %count = call i32 @llvm.spv.resource.getdimensions.x(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %buffer)
  store i64 4, ptr %two, align 4
  store i64 4, ptr %unknown, align 4
  ret void
}
