// RUN: spv-opt --spv-host-prepare --split-input-file --verify-diagnostics %s | FileCheck %s

memref.global @shared : memref<f32>
memref.global constant @table : memref<f32> = dense<1.0>

// CHECK-LABEL: func.func @main
// CHECK: memref.get_global @shared
// CHECK: gpu.launch
// CHECK: memref.get_global @table
// CHECK-NOT: linalg
// CHECK: memref.store
// CHECK-NOT: with_named_sequence
func.func @main(%n: index) {
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    %to = memref.get_global @shared : memref<f32>
    %from = memref.get_global @table : memref<f32>
    linalg.copy ins(%from : memref<f32>) outs(%to : memref<f32>)
    gpu.terminator
  }
  return
}

module attributes {transform.with_named_sequence} {}

// -----

memref.global @shared : memref<f32>

func.func @callee() {
  // expected-error @+1 {{a kernel would get a copy of its own of the global @shared}}
  %x = memref.get_global @shared : memref<f32>
  return
}

func.func @main(%n: index) {
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    func.call @callee() : () -> ()
    gpu.terminator
  }
  return
}

// -----

func.func @tensors(%t: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{'math.exp' works on tensors; run mlir-opt --convert-elementwise-to-linalg --one-shot-bufferize}}
  %e = math.exp %t : tensor<4xf32>
  return %e : tensor<4xf32>
}
