// RUN: spv-opt --spv-gpu-emulate-small-floats %s | FileCheck %s

// CHECK-LABEL: @sum
// CHECK: arith.bitcast {{.*}} : f8E5M2 to i8
// CHECK: arith.addf {{.*}} : f32
// CHECK: %[[SUM:.*]] = arith.bitcast {{.*}} : i8 to f8E5M2
// CHECK: return %[[SUM]]
func.func @sum(%a: f8E5M2, %b: f8E5M2) -> f8E5M2 {
  %sum = arith.addf %a, %b : f8E5M2
  return %sum : f8E5M2
}

// CHECK-LABEL: @left_alone
// CHECK-NEXT: arith.select {{.*}} : f8E5M2
// CHECK-NEXT: arith.addf {{.*}} : f16
func.func @left_alone(%c: i1, %a: f8E5M2, %b: f8E5M2, %h: f16) -> (f8E5M2, f16) {
  %one = arith.select %c, %a, %b : f8E5M2
  %sum = arith.addf %h, %h : f16
  return %one, %sum : f8E5M2, f16
}
