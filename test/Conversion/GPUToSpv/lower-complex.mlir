// RUN: spv-opt --spv-gpu-lower-complex %s | FileCheck %s

// The sum rounds, so the difference does not undo it.
// CHECK-LABEL: @rounds
// CHECK-COUNT-2: arith.addf
// CHECK-COUNT-2: arith.subf
func.func @rounds(%a: complex<f32>, %b: complex<f32>) -> complex<f32> {
  %sum = complex.add %a, %b : complex<f32>
  %back = complex.sub %sum, %b : complex<f32>
  return %back : complex<f32>
}

// CHECK-LABEL: @sine
// CHECK-NOT: math.exp
// CHECK: math.sinh
func.func @sine(%z: complex<f32>) -> complex<f32> {
  %sine = complex.sin %z : complex<f32>
  return %sine : complex<f32>
}
