// RUN: spv-opt --spv-gpu-lower-vectors %s | FileCheck %s

module attributes {spv.target_env = "vulkan"} {
  // CHECK-LABEL: @rows
  // CHECK-NOT: vector.transfer
  // CHECK-COUNT-2: vector.load {{.*}} vector<4xf32>
  // CHECK-NOT: vector.transfer
  func.func @rows(%x: memref<8x8xf32>, %i: index, %pad: f32) -> vector<2x4xf32> {
    %v = vector.transfer_read %x[%i, %i], %pad {in_bounds = [true, true]} : memref<8x8xf32>, vector<2x4xf32>
    return %v : vector<2x4xf32>
  }

  // CHECK-LABEL: @chosen_row
  // CHECK: arith.select {{.*}} : vector<4xf32>
  func.func @chosen_row(%v: vector<2x4xf32>, %i: index) -> vector<4xf32> {
    %row = vector.extract %v[%i] : vector<4xf32> from vector<2x4xf32>
    return %row : vector<4xf32>
  }

  // Rows pass from op to op, and are put together once.
  // CHECK-LABEL: @elementwise
  // CHECK-COUNT-2: math.ctlz {{.*}} : vector<3xi32>
  // CHECK-NOT: vector.
  // CHECK-COUNT-2: arith.addi {{.*}} : vector<3xi32>
  // CHECK-COUNT-2: vector.insert
  func.func @elementwise(%x: vector<2x3xi32>) -> vector<2x3xi32> {
    %zeros = math.ctlz %x : vector<2x3xi32>
    %sum = arith.addi %zeros, %x : vector<2x3xi32>
    return %sum : vector<2x3xi32>
  }

  // CHECK-LABEL: @dot
  // CHECK: spvk.inst SDot(
  func.func @dot(%a: vector<4xi8>, %b: vector<4xi8>) -> i32 {
    %x = arith.extsi %a : vector<4xi8> to vector<4xi32>
    %y = arith.extsi %b : vector<4xi8> to vector<4xi32>
    %products = arith.muli %x, %y : vector<4xi32>
    %sum = vector.reduction <add>, %products : vector<4xi32> into i32
    return %sum : i32
  }
}
