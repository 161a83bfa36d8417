// RUN: spv-opt --spv-host-lower-vectors %s | FileCheck %s --implicit-check-not=transfer_read --implicit-check-not=alloca

// CHECK-COUNT-2: vector.maskedload
// CHECK-COUNT-2: vector.reduction <add>
func.func @sum_rows(%x: memref<2x?xf32>, %i: index, %pad: f32, %start: vector<2xf32>) -> vector<2xf32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %x[%c0, %i], %pad : memref<2x?xf32>, vector<2x4xf32>
  %sums = vector.multi_reduction <add>, %v, %start [1] : vector<2x4xf32> to vector<2xf32>
  return %sums : vector<2xf32>
}
