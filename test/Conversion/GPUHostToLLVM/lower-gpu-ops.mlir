// RUN: spv-opt --spv-host-lower-gpu-ops=target-env=vulkan --split-input-file --verify-diagnostics %s | FileCheck %s

module attributes {gpu.container_module} {
  gpu.binary @m [#gpu.object<#spv.target<"opencl">, "other">, #gpu.object<#spv.target<"vulkan">, "words">]

  // CHECK: func.func @main(%{{.*}}: index, %{{.*}}: memref<?xf32>, %{{.*}}: i8)
  // CHECK: llvm.call @spvRtHostLaunch
  // CHECK-NEXT: llvm.mlir.addressof
  // CHECK-NEXT: llvm.call @spv.report
  // CHECK-NOT: spvRtHostWait
  // CHECK: llvm.call @spvRtHostLaunch
  // CHECK: llvm.call @spvRtHostWait
  // CHECK: llvm.mlir.global internal constant @spv.binary.m("words")
  // CHECK: llvm.mlir.global_dtors
  func.func @main(%n: index, %x: memref<?xf32, 1>, %before: !gpu.async.token) {
    %after = gpu.launch_func async [%before] @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : memref<?xf32, 1>)
    return
  }
}

// -----

// expected-error @+1 {{@m is not compiled for the API of the rest of the program}}
gpu.binary @m [#gpu.object<#spv.target<"opencl">, "words">]

// -----

module attributes {gpu.container_module} {
  gpu.binary @m [#gpu.object<#spv.target<"vulkan", index_bitwidth = 32>, "words">]
  func.func @main(%n: index) {
    // expected-error @+1 {{SPIR-V has no clusters}}
    gpu.launch_func @m::@k clusters in (%n, %n, %n) blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.binary @m [#gpu.object<#spv.target<"vulkan", index_bitwidth = 32>, "words">]
  func.func @main(%n: index, %x: memref<4xf32, 3>) {
    // expected-error @+1 {{allocate it in the kernel}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : memref<4xf32, 3>)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.binary @m [#gpu.object<#spv.target<"vulkan", index_bitwidth = 32>, "words">]
  func.func @main(%n: index, %x: memref<*xf32>) {
    // expected-error @+1 {{the host cannot hand}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : memref<*xf32>)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.binary @m [#gpu.object<#spv.target<"vulkan", index_bitwidth = 32>, "words">]
  func.func @main(%n: index, %x: memref<4xindex>) {
    // expected-error @+1 {{have 64 bits on the host}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : memref<4xindex>)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.binary @m [#gpu.object<#spv.target<"vulkan", index_bitwidth = 32>, "words">]
  func.func @main(%n: index) {
    // expected-error @+1 {{needs constant strides}}
    %x = gpu.alloc()[%n] : memref<4xf32, strided<[?]>>
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.binary @m [#gpu.object<#spv.target<"vulkan", index_bitwidth = 32>, "words">]
  func.func @main(%n: index) {
    // expected-error @+1 {{'gpu.thread_id' has no lowering on the host}}
    %x = gpu.thread_id x
    return
  }
}
