// RUN: spv-compile %s --validate -o %t.spv && spirv-dis %t.spv | FileCheck %s
// RUN: %if vulkan %{ %run %}
// RUN: %if opencl %{ %compile=opencl && %run %}

// The target's version and capabilities are kept to, and each argument, scalar
// or not, has a binding.
// CHECK: Version: 1.0
// CHECK-NOT: OpCapability Int
// CHECK: OpEntryPoint GLCompute
// CHECK: LocalSize 4 1 1
// CHECK-DAG: DescriptorSet 2
// CHECK-DAG: Binding 7
// CHECK-DAG: Binding 1
// CHECK-DAG: Binding 2
// CHECK-NOT: PushConstant

// PY: x = np.arange(8, dtype=np.float32)
// PY: expect(launch("scale", x, "f32=3", "index=6", groups=2)[0], x * np.where(x < 6, 3, 1))
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.0, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  gpu.module @kernels {
    gpu.func @scale(%x: memref<8xf32, #spirv.storage_class<StorageBuffer>> {spirv.interface_var_abi = #spirv.interface_var_abi<(2, 7)>},
                    %factor: f32, %count: index) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
      %i = gpu.global_id x
      %inside = arith.cmpi ult, %i, %count : index
      scf.if %inside {
        %v = memref.load %x[%i] : memref<8xf32, #spirv.storage_class<StorageBuffer>>
        %scaled = arith.mulf %v, %factor : f32
        memref.store %scaled, %x[%i] : memref<8xf32, #spirv.storage_class<StorageBuffer>>
      }
      gpu.return
    }
  }
}
