// RUN: spv-opt --spv-gpu-check --split-input-file --verify-diagnostics %s | FileCheck %s

// CHECK: memref.load {{.*}}Uniform
func.func @reads(%x: memref<f32, #spirv.storage_class<Uniform>>) -> f32 {
  %v = memref.load %x[] : memref<f32, #spirv.storage_class<Uniform>>
  return %v : f32
}

// -----

func.func @writes(%x: memref<f32, #spirv.storage_class<PushConstant>>, %v: f32) {
  // expected-error @+1 {{it writes to read-only memory; put the memref in global memory}}
  memref.store %v, %x[] : memref<f32, #spirv.storage_class<PushConstant>>
  return
}

// -----

func.func @copies(%x: memref<4xf32>, %y: memref<4xf32, 4>) {
  memref.copy %y, %x : memref<4xf32, 4> to memref<4xf32>
  // expected-error @+1 {{it writes to read-only memory}}
  memref.copy %x, %y : memref<4xf32> to memref<4xf32, 4>
  return
}

// -----

func.func @clusters() -> index {
  // expected-error @+1 {{SPIR-V has no clusters of workgroups; use 'gpu.block_id'}}
  %i = gpu.cluster_id x
  return %i : index
}

// -----

func.func @unmapped() {
  // expected-error @+1 {{map its iterations to blocks and threads first}}
  scf.forall (%i) in (4) {} {mapping = [#gpu.thread<x>]}
  return
}

// -----

// expected-error @+1 {{use vectors of a fixed length}}
func.func @scalable(%v: vector<[4]xf32>) { return }

// -----

// expected-error @+1 {{a function on memrefs needs its body in the gpu.module}}
func.func private @external(memref<4xf32>)

// -----

func.func @grows(%x: memref<4xf32>) {
  // expected-error @+1 {{a device has no heap; allocate the largest size once}}
  %y = memref.realloc %x : memref<4xf32> to memref<8xf32>
  return
}

// -----

func.func private @callee()

func.func @indirect() {
  // expected-error @+1 {{a device has no '() -> ()': call functions by name}}
  %callee = func.constant @callee : () -> ()
  func.call_indirect %callee() : () -> ()
  return
}

// -----

func.func @padded_rows(%x: memref<2x3xf32>) {
  // expected-error @+1 {{such a vector does not lie in memory as the elements do}}
  %whole = vector.type_cast %x : memref<2x3xf32> to memref<vector<2x3xf32>>
  return
}

// -----

func.func @wrong_kind(%x: vector<2x2xf32>, %start: vector<2xf32>) {
  // expected-error @+1 {{its kind does not suit its elements}}
  %y = vector.multi_reduction <xor>, %x, %start [0] : vector<2x2xf32> to vector<2xf32>
  return
}

// -----

func.func @whole_memref(%x: memref<4xi32>) {
  // expected-error @+1 {{it casts a whole memref}}
  %y = arith.index_cast %x : memref<4xi32> to memref<4xindex>
  return
}
