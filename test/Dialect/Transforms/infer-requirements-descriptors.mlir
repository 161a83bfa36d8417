// RUN: spv-opt %s --spv-infer-requirements=target-env=vulkan | FileCheck %s
// RUN: spv-opt %s --spv-infer-requirements=target-env=vulkan | spv-opt --spv-infer-requirements | FileCheck %s
// RUN: spv-opt %s --spv-infer-requirements | FileCheck %s --check-prefix=UNTARGETED
// RUN: not spv-opt %s --spv-infer-requirements=target-env=vulkan1.3 2>&1 | FileCheck %s --check-prefix=BARE

// The uniform buffers are picked by a specialization constant, and only the array inside by a variable.
// CHECK: [SampledImageArrayDynamicIndexing, StorageBufferArrayDynamicIndexing]
// UNTARGETED: [Shader]
// BARE: error: {{.*}} needs the capability StorageBufferArrayDynamicIndexing for an index into descriptors that is not a constant

!block = !spv.struct<(!spv.array<i32, 4 [ArrayStride(16)]> [Offset(0)]) [Block]>
!storage = !spv.ptr<StorageBuffer, !spv.array<!block, 2>>
!uniform = !spv.ptr<Uniform, !spv.array<!block, 2>>
!samplers = !spv.ptr<UniformConstant, !spv.array<!spv.sampler, 2>>

spv.module Logical GLSL450 {
  spv.EntryPoint GLCompute, @main, "main"
  spv.SpecConstant @which = 1 : i32 [SpecId(0)]
  spv.GlobalVariable @storage : !storage
  spv.GlobalVariable @uniform : !uniform
  spv.GlobalVariable @samplers : !samplers
  spv.Function @main() {
    %zero = spv.Constant 0 : i32
    %which = spv.mlir.ref @which : i32
    %i = spv.IAdd %which, %which : i32
    %storage = spv.mlir.ref @storage : !storage
    %uniform = spv.mlir.ref @uniform : !uniform
    %samplers = spv.mlir.ref @samplers : !samplers
    %0 = spv.AccessChain %storage, %i : !storage, i32 -> !spv.ptr<StorageBuffer, !block>
    %1 = spv.AccessChain %uniform, %which, %zero, %i : !uniform, i32, i32, i32 -> !spv.ptr<Uniform, i32>
    %2 = spv.AccessChain %samplers, %i : !samplers, i32 -> !spv.ptr<UniformConstant, !spv.sampler>
    spv.Return
  }
}

// CHECK: [UniformBufferArrayDynamicIndexing, UntypedPointersKHR]
spv.module Logical GLSL450 {
  spv.EntryPoint GLCompute, @main, "main"
  spv.GlobalVariable @uniform : !spv.untyped_ptr<Uniform> of !spv.array<!block, 2> [Binding(0)]
  spv.Function @main() {
    %zero = spv.Constant 0 : i32
    %i = spv.IAdd %zero, %zero : i32
    %uniform = spv.mlir.ref @uniform : !spv.untyped_ptr<Uniform>
    %0 = spv.UntypedAccessChainKHR !spv.array<!block, 2>, %uniform, %i : !spv.untyped_ptr<Uniform>, i32
    spv.Return
  }
}
