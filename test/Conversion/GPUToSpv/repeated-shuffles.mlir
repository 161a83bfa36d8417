// RUN: spv-opt %s --convert-gpu-to-spv=target-env=vulkan | FileCheck %s
// RUN: spv-opt %s --convert-gpu-to-spv=target-env=opencl | FileCheck %s

gpu.module @m {
  // Other lanes take part in the second shuffle, so no pass may merge the two.
  // CHECK-COUNT-2: spv.GroupNonUniformShuffle
  gpu.func @twins(%x: memref<f32>, %v: f32, %n: i32, %again: i1) kernel {
    %a, %valid = gpu.shuffle xor %v, %n, %n : f32
    memref.store %a, %x[] : memref<f32>
    scf.if %again {
      %b, %also = gpu.shuffle xor %v, %n, %n : f32
      memref.store %b, %x[] : memref<f32>
    }
    gpu.return
  }
}
