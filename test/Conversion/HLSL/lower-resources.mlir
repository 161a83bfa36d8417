// RUN: spv-opt %s --split-input-file --verify-diagnostics --spv-lower-hlsl-resources \
// RUN:   | FileCheck %s --implicit-check-not llvm.spv.resource

!buffer = !llvm.target<"spirv.VulkanBuffer", !llvm.array<0 x i32>, 12, 1>
!counter = !llvm.target<"spirv.VulkanBuffer", i32, 12, 1>
!texels = !llvm.target<"spirv.Image", f32, 5, 2, 0, 0, 2, 1>
llvm.mlir.global private constant @data_name("data\00")
llvm.mlir.global private constant @texels_name("texels\00")

// CHECK-LABEL: @main(
llvm.func spir_kernelcc @main(%index: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %step = llvm.mlir.constant(1 : i8) : i8
  %data_name = llvm.mlir.addressof @data_name : !llvm.ptr
  %texels_name = llvm.mlir.addressof @texels_name : !llvm.ptr
  // Set 1, binding 0.
  %data = llvm.call_intrinsic "llvm.spv.resource.handlefrombinding"(%one, %zero, %one, %zero, %data_name)
      : (i32, i32, i32, i32, !llvm.ptr) -> !buffer
  // Both have implicit bindings in set 1, and the texels are declared first.
  %texels = llvm.call_intrinsic "llvm.spv.resource.handlefromimplicitbinding"(%zero, %one, %one, %zero, %texels_name)
      : (i32, i32, i32, i32, !llvm.ptr) -> !texels
  %counter = llvm.call_intrinsic "llvm.spv.resource.counterhandlefromimplicitbinding"(%data, %one, %one)
      : (!buffer, i32, i32) -> !counter

  // CHECK: %[[COUNTER:.*]] = llvm.mlir.addressof @data.counter
  // CHECK: llvm.atomicrmw add %[[COUNTER]]
  %next = llvm.call_intrinsic "llvm.spv.resource.updatecounter"(%counter, %step) : (!counter, i8) -> i32
  // CHECK: spvk.inst ArrayLength(
  // CHECK: %[[SIZE:.*]] = llvm.udiv
  %size = llvm.call_intrinsic "llvm.spv.resource.getdimensions.x"(%data) : (!buffer) -> i32
  // CHECK: %[[DATA:.*]] = llvm.mlir.addressof @data :
  // CHECK: %[[ELEMENT:.*]] = llvm.getelementptr {{.*}}%[[DATA]][%arg0] {{.*}} !llvm.array<4 x i8>
  // CHECK: llvm.store %[[SIZE]], %[[ELEMENT]]
  %element = llvm.call_intrinsic "llvm.spv.resource.getpointer"(%data, %index) : (!buffer, i32) -> !llvm.ptr<11>
  llvm.store %size, %element : i32, !llvm.ptr<11>
  // CHECK: spvk.inst ImageRead(%{{.*}}, %arg0)
  %texel = llvm.call_intrinsic "llvm.spv.resource.load.typedbuffer"(%texels, %index) : (!texels, i32) -> vector<4xf32>
  // CHECK: spvk.inst ImageWrite(%{{.*}}, %arg0, %{{.*}})
  llvm.call_intrinsic "llvm.spv.resource.store.typedbuffer"(%texels, %index, %texel) : (!texels, i32, vector<4xf32>) -> ()
  llvm.return
}

// CHECK-DAG: @data() {{.*}}spvk.binding = #spvk.binding<set = 1, binding = 0>
// CHECK-DAG: @texels() {{.*}}spvk.binding = #spvk.binding<set = 1, binding = 1>
// CHECK-DAG: @data.counter() {{.*}}spvk.binding = #spvk.binding<set = 1, binding = 2>

// -----

!buffer = !llvm.target<"spirv.VulkanBuffer", !llvm.array<0 x i32>, 12, 1>
llvm.func spir_kernelcc @main(%number: i32, %name: !llvm.ptr) {
  // expected-error @+1 {{a resource's set, binding and count must be constants}}
  %data = llvm.call_intrinsic "llvm.spv.resource.handlefrombinding"(%number, %number, %number, %number, %name)
      : (i32, i32, i32, i32, !llvm.ptr) -> !buffer
  llvm.return
}
