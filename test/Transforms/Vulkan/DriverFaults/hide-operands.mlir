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
// CHECK: %[[BITS:.*]] = llvm.select {{.*}} : i1, i32
// CHECK: %[[HIDDEN:.*]] = spvk.inst BitFieldUExtract(%[[BITS]],
// CHECK: llvm.bitcast %[[HIDDEN]] : i32 to f32
llvm.func @selected_zero(%flag: i1) -> f32 {
  %zero = llvm.mlir.constant(-0.0 : f32) : f32
  %one = llvm.mlir.constant(1.0 : f32) : f32
  %0 = llvm.select %flag, %zero, %one : i1, f32
  llvm.return %0 : f32
}
