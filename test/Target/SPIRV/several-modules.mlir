// REQUIRES: spirv-tools
// RUN: spv-opt %s --spv-infer-requirements -o %t.mlir
// RUN: not spv-translate --serialize-spirv %t.mlir 2>&1 | FileCheck %s --check-prefix=WHICH
// RUN: spv-translate --serialize-spirv --spv-module=narrow %t.mlir | spirv-dis - | FileCheck %s

// WHICH: holds 2 spv.modules; pick one with --spv-module=NAME
// CHECK: OpMemoryModel Physical32
spv.module @wide Physical64 OpenCL {}
module @outer {
  spv.module @narrow Physical32 OpenCL {}
}
