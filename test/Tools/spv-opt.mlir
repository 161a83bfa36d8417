// The tool knows the project's dialect and passes, from text and from bytecode.
// RUN: spv-opt %s --spv-infer-requirements | FileCheck %s
// RUN: spv-opt %s --emit-bytecode | spv-opt --spv-infer-requirements | FileCheck %s
// CHECK: spv.module Physical64 OpenCL requires {{.*}}Float64

// Unlike mlir-opt, it does not print the whole op under an error.
// RUN: not spv-opt %s --spv-infer-requirements=target-env=opencl1.2 2>&1 \
// RUN:   | FileCheck %s --check-prefix ERROR --implicit-check-not 'current operation'
// ERROR: spv-opt.mlir:{{[0-9]+:[0-9]+}}: error: {{.*}}Float64

spv.module Physical64 OpenCL {
  spv.Function @twice(%x: f64) -> f64 {
    %sum = spv.FAdd %x, %x : f64
    spv.ReturnValue %sum : f64
  }
}
