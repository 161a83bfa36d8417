// RUN: spv-opt %s --split-input-file --verify-diagnostics --spv-localize-hlsl-handles \
// RUN:   | FileCheck %s --implicit-check-not @holder

!buffer = !llvm.target<"spirv.VulkanBuffer", !llvm.array<0 x i32>, 12, 1>
llvm.mlir.global internal @holder() : !llvm.struct<(!buffer)>

// CHECK: llvm.mlir.global internal @number
llvm.mlir.global internal @number(7 : i32) : i32

// All uses in a kernel share one variable.
// CHECK-LABEL: @first(
// CHECK: %[[SLOT:.*]] = llvm.alloca {{.*}} x !llvm.struct<(target<"spirv.VulkanBuffer"
// CHECK-NEXT: llvm.store %{{.*}}, %[[SLOT]]
// CHECK-NEXT: llvm.load %[[SLOT]]
llvm.func spir_kernelcc @first(%handle: !buffer) {
  %to = llvm.mlir.addressof @holder : !llvm.ptr
  llvm.store %handle, %to : !buffer, !llvm.ptr
  %from = llvm.mlir.addressof @holder : !llvm.ptr
  %loaded = llvm.load %from : !llvm.ptr -> !buffer
  llvm.return
}

// CHECK-LABEL: @second(
// CHECK: %[[OWN:.*]] = llvm.alloca
// CHECK-NEXT: llvm.load %[[OWN]]
llvm.func spir_kernelcc @second() {
  %from = llvm.mlir.addressof @holder : !llvm.ptr
  %loaded = llvm.load %from : !llvm.ptr -> !buffer
  llvm.return
}

// -----

!buffer = !llvm.target<"spirv.VulkanBuffer", !llvm.array<0 x i32>, 12, 1>
llvm.mlir.global internal @holder() : !buffer
llvm.func @helper() {
  // expected-error @+1 {{'helper' uses the resource "holder", but is called too often to be inlined}}
  %from = llvm.mlir.addressof @holder : !llvm.ptr
  llvm.return
}
