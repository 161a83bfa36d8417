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
