// REQUIRES: spirv-tools
// RUN: not spv-compile %s -o %t.spv
// RUN: spv-compile %s --entry fill --validate -S | FileCheck %s --implicit-check-not=OpEntryPoint
// RUN: spv-compile %s --entry fill --only-kernels --target-env=vulkan --validate -S \
// RUN:   | FileCheck %s --implicit-check-not=OpEntryPoint
// CHECK: OpEntryPoint {{.*}} "fill"

// RUN: spv-opt %s --convert-gpu-to-spv=entry=fill | FileCheck %s --check-prefix=PASS \
// RUN:   --implicit-check-not=spv.EntryPoint --implicit-check-not=gpu.module
// PASS: spv.EntryPoint Kernel, @fill

// RUN: not spv-compile %s --entry=full 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: no kernel is called 'full'; the input has 'fill', 'first_unsized', 'second'

gpu.module @first {
  gpu.func @fill(%out: memref<4xf32>, %x: f32) kernel {
    %i = gpu.thread_id x
    memref.store %x, %out[%i] : memref<4xf32>
    gpu.return
  }
  gpu.func @unsized() workgroup(%tile: memref<?xf32, #gpu.address_space<workgroup>>) kernel {
    gpu.return
  }
}
gpu.module @second {
  gpu.func @unsized() kernel {
    gpu.return
  }
}
