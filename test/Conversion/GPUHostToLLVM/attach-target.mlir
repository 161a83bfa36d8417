// RUN: spv-opt --spv-host-attach-target=index-bitwidth=32 --split-input-file --verify-diagnostics %s | FileCheck %s

module attributes {gpu.container_module, spv.target_env = "vulkan1.2"} {
  // CHECK-NOT: @unused
  gpu.module @unused { gpu.func @k() kernel { gpu.return } }
  // CHECK: gpu.module @narrow [#spv.target<"vulkan1.2", index_bitwidth = 32>]
  gpu.module @narrow { gpu.func @k(%i: index) kernel { gpu.return } }
  // CHECK: gpu.module @wide [#spv.target<"vulkan1.2", index_bitwidth = 64>]
  gpu.module @wide { gpu.func @k(%x: memref<4xindex>) kernel { gpu.return } }

  func.func @main(%n: index, %x: memref<4xindex>) {
    gpu.launch_func @narrow::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    gpu.launch_func @wide::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : memref<4xindex>)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%base: memref<f32>) kernel {
      %all = memref.reinterpret_cast %base to offset: [0], sizes: [8], strides: [1] : memref<f32> to memref<8xf32>
      gpu.return
    }
  }
  func.func @main(%n: index, %base: memref<f32>) {
    // expected-error @+1 {{the kernel views argument 0 as more than its one element}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%base : memref<f32>)
    return
  }
}
