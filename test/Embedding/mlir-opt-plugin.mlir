// REQUIRES: plugin
// DEFINE: %{mlir-opt} = %host mlir-opt --load-dialect-plugin=%plugin --load-pass-plugin=%plugin

// Each dialect is made by its own conversion, in one context.
// RUN: %{mlir-opt} %s -o %t.mlir --pass-pipeline='builtin.module( \
// RUN:   func.func(convert-arith-to-spirv), convert-gpu-to-spv{target-env=vulkan}, canonicalize)'
// RUN: FileCheck %s < %t.mlir
// CHECK: spirv.FAdd
// CHECK: spv.module @kernels Logical
// CHECK: spv.FMul

// RUN: %{mlir-opt} %s --pass-pipeline='builtin.module(convert-to-spv{target-env=vulkan})' | spv-compile -o %t.spv
// RUN: spv-compile %s --target-env=vulkan | cmp %t.spv -

// The plugin uses the host's libraries, and holds no copy of them.
// RUN: llvm-readelf --needed-libs %plugin | FileCheck %s --check-prefix SHARED
// SHARED-DAG: libMLIR
// SHARED-DAG: libLLVM
// RUN: llvm-nm -C --defined-only %plugin | not grep -E ' (mlir::MLIRContext::~MLIRContext|llvm::errs)\('

func.func @twice(%x: f32) -> f32 {
  %sum = arith.addf %x, %x : f32
  return %sum : f32
}

gpu.module @kernels {
  gpu.func @square(%x: memref<f32>) kernel {
    %value = memref.load %x[] : memref<f32>
    %square = arith.mulf %value, %value : f32
    memref.store %square, %x[] : memref<f32>
    gpu.return
  }
}
