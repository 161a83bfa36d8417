// RUN: spv-opt --spv-gpu-inline %s | FileCheck %s

// CHECK-NOT: @read
// CHECK-NOT: @reduce
// CHECK: func.func private @plain
// CHECK: func.func @kernel
// CHECK-NEXT: memref.load
// CHECK-NEXT: gpu.all_reduce
// CHECK: call @plain
func.func private @read(%x: memref<f32>) -> f32 {
  %v = memref.load %x[] : memref<f32>
  return %v : f32
}
func.func private @reduce(%v: f32) -> f32 {
  %sum = gpu.all_reduce add %v {} : (f32) -> f32
  return %sum : f32
}
func.func private @reduce_through(%v: f32) -> f32 {
  %sum = call @reduce(%v) : (f32) -> f32
  return %sum : f32
}
func.func private @plain(%v: f32) -> f32 {
  return %v : f32
}
func.func @kernel(%x: memref<f32>) attributes {gpu.kernel} {
  %0 = call @read(%x) : (memref<f32>) -> f32
  %1 = call @reduce_through(%0) : (f32) -> f32
  %2 = call @plain(%1) : (f32) -> f32
  return
}
