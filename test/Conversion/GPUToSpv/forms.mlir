// Each stage refuses the code that it would crash on or get wrong.
// RUN: split-file %s %t
// RUN: not spv-opt --spv-gpu-lower-allocations %t/unranked.mlir 2>&1 | FileCheck %s --check-prefix=STRIDED
// RUN: not spv-opt --spv-gpu-lower-vectors %t/unranked.mlir 2>&1 | FileCheck %s --check-prefix=STRIDED
// RUN: not spv-opt --spv-gpu-expand-views %t/unranked.mlir 2>&1 | FileCheck %s --check-prefix=STRIDED
// RUN: not spv-opt --spv-gpu-to-llvm %t/unranked.mlir 2>&1 | FileCheck %s --check-prefix=STRIDED
// RUN: not spv-opt --spv-gpu-inline %t/affine.mlir 2>&1 | FileCheck %s --check-prefix=AFFINE
// RUN: not spv-opt --spv-gpu-to-llvm %t/storage.mlir 2>&1 | FileCheck %s --check-prefix=STORAGE
// RUN: not spv-opt --spv-gpu-emulate-small-floats %t/small.mlir 2>&1 | FileCheck %s --check-prefix=VECTORS
// RUN: not spv-opt --spv-gpu-lower-vectors --spv-gpu-to-llvm %t/small.mlir 2>&1 | FileCheck %s --check-prefix=SMALL
// RUN: not spv-opt --spv-gpu-to-llvm %t/math.mlir 2>&1 | FileCheck %s --check-prefix=MATH

// The passes that the notes name mend each case.
// RUN: spv-opt --spv-gpu-lower-affine --spv-gpu-inline %t/affine.mlir
// RUN: spv-opt --spv-gpu-lower-allocations --spv-gpu-to-llvm %t/storage.mlir
// RUN: spv-opt --spv-gpu-lower-vectors --spv-gpu-emulate-small-floats --spv-gpu-to-llvm %t/small.mlir
// RUN: spv-opt --spv-gpu-lower-math --spv-gpu-to-llvm %t/math.mlir

//--- unranked.mlir
// STRIDED: error: --spv-gpu-{{.*}} needs the form 'strided_memrefs', but this 'memref.dim' breaks it
// STRIDED: note: --spv-gpu-check leaves that form
func.func @f(%x: memref<*xf32>, %axis: index) -> index {
  %size = memref.dim %x, %axis : memref<*xf32>
  return %size : index
}

//--- affine.mlir
// AFFINE: needs the form 'no_affine', but this 'affine.load'
func.func @f(%x: memref<4xf32>, %i: index) -> f32 {
  %v = affine.load %x[symbol(%i)] : memref<4xf32>
  return %v : f32
}

//--- storage.mlir
// STORAGE: needs the form 'fixed_storage', but this 'memref.alloca'
func.func @f(%v: f32) attributes {gpu.kernel} {
  %x = memref.alloca() : memref<f32, #gpu.address_space<workgroup>>
  memref.store %v, %x[] : memref<f32, #gpu.address_space<workgroup>>
  return
}

//--- small.mlir
// VECTORS: needs the form 'elementwise_vectors', but this 'vector.reduction'
// SMALL: needs the form 'emulated_small_floats', but this 'arith.extf'
func.func @f(%v: vector<2xf8E5M2>) -> f8E5M2 {
  %sum = vector.reduction <add>, %v : vector<2xf8E5M2> into f8E5M2
  return %sum : f8E5M2
}

//--- math.mlir
// MATH: needs the form 'exact_math', but this 'math.expm1'
func.func @f(%v: f32) -> f32 {
  %w = math.expm1 %v : f32
  return %w : f32
}
