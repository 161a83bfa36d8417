// RUN: spv-opt --spv-gpu-lower-math %s | FileCheck %s

// CHECK-LABEL: @half
// CHECK: arith.extf
// CHECK: spvk.inst CL.erf({{.*}}) {{.*}}(f32) -> f32
// CHECK: arith.truncf
// CHECK: math.exp
func.func @half(%x: f16) -> f16 {
  %0 = math.erf %x : f16
  %1 = math.exp %0 : f16
  return %1 : f16
}

// CHECK-LABEL: @carry_of_indices
// CHECK: %[[SUM:.*]] = arith.addi %arg0, %arg1
// CHECK: %[[CARRY:.*]] = arith.cmpi ult, %[[SUM]], %arg0
// CHECK: return %[[SUM]], %[[CARRY]]
func.func @carry_of_indices(%x: index, %y: index) -> (index, i1) {
  %sum, %carry = arith.addui_extended %x, %y : index, i1
  return %sum, %carry : index, i1
}
