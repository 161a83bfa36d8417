// RUN: spv-opt %s --spv-expand-special-floats=widths=32 | FileCheck %s

// CHECK-LABEL: @is_infinite
// CHECK-NOT: llvm.fcmp
// CHECK: llvm.icmp "eq"
// CHECK-NOT: llvm.fcmp
llvm.func @is_infinite(%x: f32) -> i1 {
  %infinity = llvm.mlir.constant(0x7F800000 : f32) : f32
  %0 = llvm.fcmp "oeq" %x, %infinity : f32
  llvm.return %0 : i1
}

// CHECK-LABEL: @not_less
// CHECK-COUNT-2: llvm.icmp "ugt"
// CHECK: llvm.fcmp "oge"
// CHECK-NEXT: llvm.or
llvm.func @not_less(%x: f32, %y: f32) -> i1 {
  %0 = llvm.fcmp "uge" %x, %y : f32
  llvm.return %0 : i1
}

// Another width, and a comparison that promises to see no NaN.
// CHECK-LABEL: @left_alone
// CHECK-NOT: llvm.bitcast
llvm.func @left_alone(%x: f32, %y: f64) -> i1 {
  %0 = llvm.fcmp "une" %x, %x {fastmathFlags = #llvm.fastmath<nnan>} : f32
  %1 = llvm.fcmp "une" %y, %y : f64
  %2 = llvm.or %0, %1 : i1
  llvm.return %2 : i1
}

// Drivers misfold these comparisons on any target.
// CHECK-LABEL: @misfolded
// CHECK-NOT: llvm.fcmp
// CHECK: llvm.return
llvm.func @misfolded(%x: f32) -> i1 {
  %zero = llvm.mlir.constant(-0.0 : f32) : f32
  %bound = llvm.mlir.constant(-2.0 : f32) : f32
  %size = llvm.intr.fabs(%x) : (f32) -> f32
  %is_negative = llvm.fcmp "ult" %x, %zero : f32
  %is_number = llvm.fcmp "ogt" %size, %bound : f32
  %both = llvm.and %is_negative, %is_number : i1
  llvm.return %both : i1
}
