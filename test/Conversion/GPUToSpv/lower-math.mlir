// RUN: spv-opt --spv-gpu-lower-math %s | FileCheck %s

// CHECK-LABEL: @half
// CHECK: arith.extf
// CHECK: "llvm.spv.ocl.erf"({{.*}}) {{.*}}(f32) -> f32
// CHECK: arith.truncf
// CHECK: math.exp
func.func @half(%x: f16) -> f16 {
  %0 = math.erf %x : f16
  %1 = math.exp %0 : f16
  return %1 : f16
}

// CHECK-LABEL: @rows
// CHECK-COUNT-4: math.ctlz {{.*}} : i32
// CHECK: math.ctlz {{.*}} : vector<2xi32>
func.func @rows(%x: vector<2x2xi32>, %y: vector<2xi32>) -> (vector<2x2xi32>, vector<2xi32>) {
  %0 = math.ctlz %x : vector<2x2xi32>
  %1 = math.ctlz %y : vector<2xi32>
  return %0, %1 : vector<2x2xi32>, vector<2xi32>
}
