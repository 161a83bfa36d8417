// RUN: %compile=vulkan --reflect=%t.json && FileCheck %s < %t.json
// RUN: %if vulkan %{ %run %}
// RUN: %if vulkan %{ %compile=vulkan1.1 && %run %}
// RUN: %if vulkan %{ %compile=vulkan --buffers=address -O0 && %run %}
// RUN: %if opencl %{ %compile=opencl --index-bitwidth=32 && %run %}

!out = memref<?xf32, #spirv.storage_class<StorageBuffer>>
!weights = memref<6xf32, #spirv.storage_class<Uniform>>
!bytes = memref<?xi8, #spirv.storage_class<Uniform>>
!pushed = memref<3xf32, #spirv.storage_class<PushConstant>>

// CHECK-LABEL: "name": "mix"
// CHECK: "kind": "buffer"
// CHECK: "kind": "value",
// CHECK-NEXT: "offset": 16,
// CHECK: "kind": "uniform_buffer",
// CHECK-NEXT: "binding": {
// CHECK-NEXT: "set": 0,
// CHECK-NEXT: "binding": 1
// CHECK: "max_size": 24
// CHECK: "kind": "uniform_buffer",
// CHECK: "max_size": 65536
// CHECK: "kind": "value",
// CHECK-NEXT: "offset": 20,
// CHECK: "kind": "value",
// CHECK-NEXT: "size": 12
// CHECK: "kind": "uniform_buffer",
// CHECK-NEXT: "binding": {
// CHECK-NEXT: "set": 2,
// CHECK-NEXT: "binding": 5
// CHECK-NEXT: },
// CHECK-NEXT: "size": 4
// CHECK: "kind": "value",
// CHECK-NEXT: "offset": 12,

// PY: w, b, p = np.float32([1, 2, 3, 4, 5, 6]), np.int8(range(-3, 4)), np.float32([10, 20, 30])
// PY: y, *_ = launch("mix", np.zeros(6, np.float32), w, b, p, "f32=0.5", "f32=1000", group_size=6)
// PY: expect(y, w * 0.5 + b[1:] + np.tile(p, 2) + 1000)
gpu.module @kernels {
  gpu.func @mix(%y: !out, %weights: !weights, %bytes: !bytes, %pushed: !pushed,
                %scale: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(2, 5), Uniform>},
                %bias: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), PushConstant>}) kernel
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [6, 1, 1]>} {
    %c0 = arith.constant 0 : index
    %c3 = arith.constant 3 : index
    %c6 = arith.constant 6 : index
    %i = gpu.thread_id x
    %third = arith.remui %i, %c3 : index
    %count = memref.dim %bytes, %c0 : !bytes
    %spare = arith.subi %count, %c6 : index
    %late = arith.addi %i, %spare : index
    %w = memref.load %weights[%i] : !weights
    %byte = memref.load %bytes[%late] : !bytes
    %p = memref.load %pushed[%third] : !pushed
    %b = arith.sitofp %byte : i8 to f32
    %0 = math.fma %w, %scale, %b : f32
    %1 = arith.addf %0, %p : f32
    %2 = arith.addf %1, %bias : f32
    memref.store %2, %y[%i] : !out
    gpu.return
  }

  // Without upstream's bindings, and with a vector in a uniform buffer.
  // PY: expect(launch("plain", np.zeros(4, np.float32), w)[0], w[2:])
  gpu.func @plain(%y: memref<4xf32>, %weights: !weights) kernel {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %w = vector.load %weights[%c2] : !weights, vector<4xf32>
    vector.store %w, %y[%c0] : memref<4xf32>, vector<4xf32>
    gpu.return
  }
}
