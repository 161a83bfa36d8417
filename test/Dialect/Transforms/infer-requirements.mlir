// REQUIRES: spirv-tools
// RUN: spv-opt %s --spv-infer-requirements -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: %python %S/Inputs/validate_all.py %t.mlir

// Moving a half takes only the storage capability; the version stays.
// CHECK: requires <v1.0, [Shader, StorageBuffer16BitAccess], ["SPV_KHR_16bit_storage", "SPV_KHR_storage_buffer_storage_class"]>
spv.module @m0 Logical GLSL450 requires <v1.0, [], []> {
  spv.EntryPoint GLCompute, @main, "main"
  spv.ExecutionMode @main, LocalSize(1, 1, 1)
  spv.GlobalVariable @b : !spv.ptr<StorageBuffer, !spv.struct<(f16 [Offset(0)]) [Block]>> [DescriptorSet(0), Binding(0)]
  spv.Function @main() {
    %b = spv.mlir.ref @b : !spv.ptr<StorageBuffer, !spv.struct<(f16 [Offset(0)]) [Block]>>
    %0 = spv.Constant 0 : i32
    %p = spv.AccessChain %b, %0 : !spv.ptr<StorageBuffer, !spv.struct<(f16 [Offset(0)]) [Block]>>, i32 -> !spv.ptr<StorageBuffer, f16>
    %x = spv.Load %p : !spv.ptr<StorageBuffer, f16> -> f16
    %y = spv.FConvert %x : f16 -> f32
    spv.Return
  }
}

// Arithmetic takes Float16, and 1.3 has both extensions.
// CHECK: requires <v1.3, [Shader, Float16, StorageBuffer16BitAccess], []>
spv.module @m1 Logical GLSL450 requires <v1.3, [], []> {
  spv.EntryPoint GLCompute, @main, "main"
  spv.ExecutionMode @main, LocalSize(1, 1, 1)
  spv.GlobalVariable @b : !spv.ptr<StorageBuffer, !spv.struct<(f16 [Offset(0)]) [Block]>> [DescriptorSet(0), Binding(0)]
  spv.Function @main() {
    %b = spv.mlir.ref @b : !spv.ptr<StorageBuffer, !spv.struct<(f16 [Offset(0)]) [Block]>>
    %0 = spv.Constant 0 : i32
    %p = spv.AccessChain %b, %0 : !spv.ptr<StorageBuffer, !spv.struct<(f16 [Offset(0)]) [Block]>>, i32 -> !spv.ptr<StorageBuffer, f16>
    %x = spv.Load %p : !spv.ptr<StorageBuffer, f16> -> f16
    %y = spv.FAdd %x, %x : f16
    spv.Return
  }
}

// With a target, a version is better than an extension.
// CHECK: requires <v1.5, [Shader, StorageBuffer8BitAccess], []>
spv.module @m2 Logical GLSL450 target "vulkan" {
  spv.EntryPoint GLCompute, @main, "main"
  spv.ExecutionMode @main, LocalSize(1, 1, 1)
  spv.GlobalVariable @b : !spv.ptr<StorageBuffer, !spv.struct<(i8 [Offset(0)]) [Block]>> [DescriptorSet(0), Binding(0)]
  spv.Function @main() {
    %b = spv.mlir.ref @b : !spv.ptr<StorageBuffer, !spv.struct<(i8 [Offset(0)]) [Block]>>
    %0 = spv.Constant 0 : i32
    %p = spv.AccessChain %b, %0 : !spv.ptr<StorageBuffer, !spv.struct<(i8 [Offset(0)]) [Block]>>, i32 -> !spv.ptr<StorageBuffer, i8>
    %x = spv.Load %p : !spv.ptr<StorageBuffer, i8> -> i8
    spv.Return
  }
}

// A float atomic by its width.
// CHECK: requires <v1.3, [Shader, Float64, AtomicFloat64AddEXT], ["SPV_EXT_shader_atomic_float_add"]>
spv.module @m3 Logical GLSL450 requires <v1.3, [], []> {
  spv.EntryPoint GLCompute, @main, "main"
  spv.ExecutionMode @main, LocalSize(1, 1, 1)
  spv.GlobalVariable @b : !spv.ptr<StorageBuffer, !spv.struct<(f64 [Offset(0)]) [Block]>> [DescriptorSet(0), Binding(0)]
  spv.Function @main() {
    %b = spv.mlir.ref @b : !spv.ptr<StorageBuffer, !spv.struct<(f64 [Offset(0)]) [Block]>>
    %0 = spv.Constant 0 : i32
    %p = spv.AccessChain %b, %0 : !spv.ptr<StorageBuffer, !spv.struct<(f64 [Offset(0)]) [Block]>>, i32 -> !spv.ptr<StorageBuffer, f64>
    %x = spv.Load %p : !spv.ptr<StorageBuffer, f64> -> f64
    %device = spv.Constant 1 : i32
    %y = spv.AtomicFAddEXT %p, %device, %0, %x : !spv.ptr<StorageBuffer, f64>, i32, i32, f64 -> f64
    spv.Return
  }
}

// Int64Atomics implies Int64; the scope counts under the Vulkan model.
// CHECK: requires <v1.5, [Shader, Int64Atomics, VulkanMemoryModel, VulkanMemoryModelDeviceScope], []>
spv.module @m4 Logical Vulkan {
  spv.EntryPoint GLCompute, @main, "main"
  spv.ExecutionMode @main, LocalSize(1, 1, 1)
  spv.GlobalVariable @b : !spv.ptr<StorageBuffer, !spv.struct<(i64 [Offset(0)]) [Block]>> [DescriptorSet(0), Binding(0)]
  spv.Function @main() {
    %b = spv.mlir.ref @b : !spv.ptr<StorageBuffer, !spv.struct<(i64 [Offset(0)]) [Block]>>
    %0 = spv.Constant 0 : i32
    %p = spv.AccessChain %b, %0 : !spv.ptr<StorageBuffer, !spv.struct<(i64 [Offset(0)]) [Block]>>, i32 -> !spv.ptr<StorageBuffer, i64>
    %x = spv.Load %p : !spv.ptr<StorageBuffer, i64> -> i64
    %device = spv.Constant 1 : i32
    %y = spv.AtomicIAdd %p, %device, %0, %x : !spv.ptr<StorageBuffer, i64>, i32, i32, i64 -> i64
    spv.Return
  }
}

// A ClipDistance member that is not accessed.
// CHECK: requires <v1.0, [Shader], []>
spv.module @m5 Logical GLSL450 {
  spv.EntryPoint Vertex, @main, "main"
  spv.GlobalVariable @o : !spv.ptr<Output, !spv.struct<(vector<4xf32> [BuiltIn(Position)], !spv.array<f32, 1> [BuiltIn(ClipDistance)]) [Block]>>
  spv.Function @main() {
    %o = spv.mlir.ref @o : !spv.ptr<Output, !spv.struct<(vector<4xf32> [BuiltIn(Position)], !spv.array<f32, 1> [BuiltIn(ClipDistance)]) [Block]>>
    %i = spv.Constant 0 : i32
    %p = spv.AccessChain %o, %i : !spv.ptr<Output, !spv.struct<(vector<4xf32> [BuiltIn(Position)], !spv.array<f32, 1> [BuiltIn(ClipDistance)]) [Block]>>, i32 -> !spv.ptr<Output, vector<4xf32>>
    spv.Return
  }
}

// One that is.
// CHECK: requires <v1.0, [ClipDistance], []>
spv.module @m6 Logical GLSL450 {
  spv.EntryPoint Vertex, @main, "main"
  spv.GlobalVariable @o : !spv.ptr<Output, !spv.struct<(vector<4xf32> [BuiltIn(Position)], !spv.array<f32, 1> [BuiltIn(ClipDistance)]) [Block]>>
  spv.Function @main() {
    %o = spv.mlir.ref @o : !spv.ptr<Output, !spv.struct<(vector<4xf32> [BuiltIn(Position)], !spv.array<f32, 1> [BuiltIn(ClipDistance)]) [Block]>>
    %i = spv.Constant 1 : i32
    %p = spv.AccessChain %o, %i : !spv.ptr<Output, !spv.struct<(vector<4xf32> [BuiltIn(Position)], !spv.array<f32, 1> [BuiltIn(ClipDistance)]) [Block]>>, i32 -> !spv.ptr<Output, !spv.array<f32, 1>>
    spv.Return
  }
}

// Layer in a vertex shader, before 1.5.
// CHECK: requires <v1.0, [ShaderViewportIndexLayerEXT], ["SPV_EXT_shader_viewport_index_layer"]>
spv.module @m7 Logical GLSL450 requires <v1.0, [], []> {
  spv.EntryPoint Vertex, @main, "main"
  spv.GlobalVariable @layer : !spv.ptr<Output, i32> [BuiltIn(Layer)]
  spv.Function @main() {
    spv.Return
  }
}

// And from 1.5 on.
// CHECK: requires <v1.5, [Shader, ShaderLayer], []>
spv.module @m8 Logical GLSL450 requires <v1.5, [], []> {
  spv.EntryPoint Vertex, @main, "main"
  spv.GlobalVariable @layer : !spv.ptr<Output, i32> [BuiltIn(Layer)]
  spv.Function @main() {
    spv.Return
  }
}

// Unless the user would rather not.
// CHECK: requires <v1.0, [ShaderViewportIndexLayerEXT], ["SPV_EXT_shader_viewport_index_layer"]>
spv.module @m9 Logical GLSL450 target "vulkan~ShaderLayer" {
  spv.EntryPoint Vertex, @main, "main"
  spv.GlobalVariable @layer : !spv.ptr<Output, i32> [BuiltIn(Layer)]
  spv.Function @main() {
    spv.Return
  }
}

// A storage image by its dimension and format.
// CHECK: requires <v1.0, [Image1D, StorageImageExtendedFormats], []>
spv.module @m10 Logical GLSL450 {
  spv.EntryPoint GLCompute, @main, "main"
  spv.ExecutionMode @main, LocalSize(1, 1, 1)
  spv.GlobalVariable @i : !spv.ptr<UniformConstant, !spv.image<f32, Dim1D, 0, 0, 0, 2, Rg16f>> [DescriptorSet(0), Binding(0)]
  spv.Function @main() {
    %p = spv.mlir.ref @i : !spv.ptr<UniformConstant, !spv.image<f32, Dim1D, 0, 0, 0, 2, Rg16f>>
    %i = spv.Load %p : !spv.ptr<UniformConstant, !spv.image<f32, Dim1D, 0, 0, 0, 2, Rg16f>> -> !spv.image<f32, Dim1D, 0, 0, 0, 2, Rg16f>
    %0 = spv.Constant 0 : i32
    %t = spv.ImageRead %i, %0 : !spv.image<f32, Dim1D, 0, 0, 0, 2, Rg16f>, i32 -> vector<4xf32>
    spv.Return
  }
}

// One without a format.
// CHECK: requires <v1.0, [Image1D, StorageImageReadWithoutFormat], []>
spv.module @m11 Logical GLSL450 {
  spv.EntryPoint GLCompute, @main, "main"
  spv.ExecutionMode @main, LocalSize(1, 1, 1)
  spv.GlobalVariable @i : !spv.ptr<UniformConstant, !spv.image<f32, Dim1D, 0, 0, 0, 2, Unknown>> [DescriptorSet(0), Binding(0)]
  spv.Function @main() {
    %p = spv.mlir.ref @i : !spv.ptr<UniformConstant, !spv.image<f32, Dim1D, 0, 0, 0, 2, Unknown>>
    %i = spv.Load %p : !spv.ptr<UniformConstant, !spv.image<f32, Dim1D, 0, 0, 0, 2, Unknown>> -> !spv.image<f32, Dim1D, 0, 0, 0, 2, Unknown>
    %0 = spv.Constant 0 : i32
    %t = spv.ImageRead %i, %0 : !spv.image<f32, Dim1D, 0, 0, 0, 2, Unknown>, i32 -> vector<4xf32>
    spv.Return
  }
}

// No extension brings subgroup reductions, so the version rises.
// CHECK: requires <v1.3, [Shader, GroupNonUniformArithmetic], []>
spv.module @m12 Logical GLSL450 requires <v1.0, [], []> {
  spv.EntryPoint GLCompute, @main, "main"
  spv.ExecutionMode @main, LocalSize(1, 1, 1)
  spv.Function @main() {
    %s = spv.Constant 3 : i32
    %0 = spv.GroupNonUniformIAdd %s, Reduce, %s : i32
    spv.Return
  }
}

// The capability brings an instruction that 1.6 has.
// CHECK: requires <v1.0, [DemoteToHelperInvocation], ["SPV_EXT_demote_to_helper_invocation"]>
spv.module @m13 Logical GLSL450 requires <v1.0, [], []> {
  spv.EntryPoint Fragment, @main, "main"
  spv.ExecutionMode @main, OriginUpperLeft
  spv.Function @main() {
    spv.DemoteToHelperInvocation
    spv.Return
  }
}

// A kernel that only points to halves; unknown extensions stay.
// CHECK: requires <v1.0, [Addresses, Float16Buffer], ["SPV_X_private"]>
spv.module @m14 Physical64 OpenCL requires <v1.0, [Float64], ["SPV_X_private", "SPV_KHR_multiview"]> {
  spv.EntryPoint Kernel, @main, "main"
  spv.Function @main(%p: !spv.ptr<CrossWorkgroup, f16>) {
    spv.Return
  }
}

// One that loads them.
// CHECK: requires <v1.0, [Addresses, Kernel, Float16], []>
spv.module @m15 Physical64 OpenCL {
  spv.EntryPoint Kernel, @main, "main"
  spv.Function @main(%p: !spv.ptr<CrossWorkgroup, f16>) {
    %0 = spv.Load %p : !spv.ptr<CrossWorkgroup, f16> -> f16
    spv.Return
  }
}
