// RUN: spv-opt --convert-gpu-to-spv --split-input-file --verify-diagnostics %s | FileCheck %s

// The kernel has no arithmetic that would ask for the mode by itself.
// CHECK-LABEL: spv.module @width
// CHECK: spv.ExecutionMode {{.*}}SignedZeroInfNanPreserve{{.*}}16
gpu.module @width {
  gpu.func @k() kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1], target_width = 16>} {
    gpu.return
  }
}

// -----

// CHECK-LABEL: spv.module @classes
// CHECK-DAG: spv.GlobalVariable {{.*}}<Uniform,
// CHECK-DAG: spv.GlobalVariable {{.*}}<PushConstant,
gpu.module @classes {
  gpu.func @k(%y: memref<f32>, %x: memref<f32, #spirv.storage_class<Uniform>>,
              %a: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 2), PushConstant>}) kernel
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
    %v = memref.load %x[] : memref<f32, #spirv.storage_class<Uniform>>
    %sum = arith.addf %v, %a : f32
    memref.store %sum, %y[] : memref<f32>
    gpu.return
  }
}

// -----

gpu.module @m {
  // expected-error @+1 {{'target_width' is 16, 32 or 64, not 8}}
  gpu.func @k() kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<target_width = 8>} { gpu.return }
}

// -----

gpu.module @m [#spv.target<"vulkan1.1">] {
  // expected-error @+1 {{+SignedZeroInfNanPreserve}}
  gpu.func @k() kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<target_width = 32>} { gpu.return }
}

// -----

gpu.module @m [#spv.target<"vulkan">] {
  // expected-error @+1 {{push constants have a fixed size}}
  gpu.func @k(%x: memref<?xf32, #spirv.storage_class<PushConstant>>) kernel { gpu.return }
}

// -----

gpu.module @m [#spv.target<"vulkan">] {
  // expected-error @+1 {{a host passes values in StorageBuffer, Uniform or PushConstant}}
  gpu.func @k(%x: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), Input>}) kernel { gpu.return }
}
