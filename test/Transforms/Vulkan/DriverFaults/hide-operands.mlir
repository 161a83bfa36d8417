// RUN: spv-opt %s --spv-hide-operands | FileCheck %s

// CHECK-LABEL: @negative_zero
// CHECK: spvk.inst BitFieldUExtract
// CHECK: %[[ZERO:.*]] = llvm.bitcast
// CHECK: llvm.cond_br %{{.*}}, ^{{.*}}(%[[ZERO]] : f32)
llvm.func @negative_zero(%condition: i1, %x: f32) -> f32 {
  %zero = llvm.mlir.constant(-0.0 : f32) : f32
  llvm.cond_br %condition, ^merge(%zero : f32), ^merge(%x : f32)
^merge(%0: f32):
  llvm.return %0 : f32
}

// CHECK-LABEL: @selected_zero
// CHECK: spvk.inst BitFieldUExtract
// CHECK: %[[ZERO:.*]] = llvm.bitcast
// CHECK: llvm.select %arg0, %arg1, %[[ZERO]]
llvm.func @selected_zero(%condition: i1, %x: f32) -> f32 {
  %zero = llvm.mlir.constant(-0.0 : f32) : f32
  %0 = llvm.select %condition, %x, %zero : i1, f32
  llvm.return %0 : f32
}

// CHECK-LABEL: @below_magnitude
// CHECK: spvk.inst BitFieldUExtract
// CHECK: %[[BOUND:.*]] = llvm.bitcast
// CHECK: llvm.fcmp "ogt" %{{.*}}, %[[BOUND]]
llvm.func @below_magnitude(%x: f32) -> i1 {
  %bound = llvm.mlir.constant(-2.0 : f32) : f32
  %size = llvm.intr.fabs(%x) : (f32) -> f32
  %0 = llvm.fcmp "ogt" %size, %bound : f32
  llvm.return %0 : i1
}
