// RUN: spv-opt %s --spv-fuse-products | FileCheck %s

#contract = #llvm.fastmath<contract>

// CHECK-LABEL: @difference(
// CHECK-SAME: %[[A:.*]]: f32, %[[B:.*]]: f32, %[[C:.*]]: f32)
// CHECK-NEXT: %[[MINUS_A:.*]] = llvm.fneg %[[A]]
// CHECK-NEXT: llvm.intr.fmuladd(%[[MINUS_A]], %[[B]], %[[C]])
// CHECK-NEXT: llvm.return
llvm.func @difference(%a: f32, %b: f32, %c: f32) -> f32 {
  %0 = llvm.fmul %a, %b {fastmathFlags = #contract} : f32
  %1 = llvm.fsub %c, %0 {fastmathFlags = #contract} : f32
  llvm.return %1 : f32
}

// CHECK-LABEL: @two_products
// CHECK-NEXT: %[[SECOND:.*]] = llvm.fmul %arg1, %arg1
// CHECK-NEXT: llvm.intr.fmuladd(%arg0, %arg0, %[[SECOND]])
llvm.func @two_products(%a: f32, %b: f32) -> f32 {
  %0 = llvm.fmul %a, %a {fastmathFlags = #contract} : f32
  %1 = llvm.fmul %b, %b {fastmathFlags = #contract} : f32
  %2 = llvm.fadd %0, %1 {fastmathFlags = #contract} : f32
  llvm.return %2 : f32
}

// CHECK-LABEL: @lane
// CHECK-COUNT-2: llvm.extractelement
// CHECK-NEXT: llvm.intr.fmuladd({{.*}}) -> f32
llvm.func @lane(%a: vector<2xf32>, %i: i32, %c: f32) -> f32 {
  %0 = llvm.fmul %a, %a {fastmathFlags = #contract} : vector<2xf32>
  %1 = llvm.extractelement %0[%i : i32] : vector<2xf32>
  %2 = llvm.fadd %1, %c {fastmathFlags = #contract} : f32
  llvm.return %2 : f32
}

// A strict product, a strict sum, and a product with another use.
// CHECK-LABEL: @left_alone
// CHECK-NOT: fmuladd
llvm.func @left_alone(%a: f32) -> f32 {
  %0 = llvm.fmul %a, %a : f32
  %1 = llvm.fadd %0, %a {fastmathFlags = #contract} : f32
  %2 = llvm.fmul %1, %a {fastmathFlags = #contract} : f32
  %3 = llvm.fadd %2, %a : f32
  %4 = llvm.fmul %3, %a {fastmathFlags = #contract} : f32
  %5 = llvm.fadd %4, %a {fastmathFlags = #contract} : f32
  %6 = llvm.fmul %5, %4 {fastmathFlags = #contract} : f32
  llvm.return %6 : f32
}
