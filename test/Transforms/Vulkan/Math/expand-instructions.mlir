// RUN: spv-opt %s --spv-expand-instructions --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @math
// CHECK-COUNT-8: spvk.library_call "cbrt"({{.*}}) : (f32) -> f32
// CHECK: llvm.intr.maxnum{{.*}} -> vector<8xf32>
// CHECK: llvm.intr.fmuladd
// CHECK-COUNT-8: spvk.library_call "sin"({{.*}}) {fastmathFlags = #llvm.fastmath<afn>}
// CHECK-NOT: llvm.spv
llvm.func @math(%x: vector<8xf32>) -> vector<8xf32> {
  %0 = spvk.inst CL.cbrt(%x) : (vector<8xf32>) -> vector<8xf32>
  %1 = spvk.inst CL.fmax(%0, %x) : (vector<8xf32>, vector<8xf32>) -> vector<8xf32>
  %2 = spvk.inst CL.mad(%1, %x, %x) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
  %3 = spvk.inst CL.native_sin(%2) : (vector<8xf32>) -> vector<8xf32>
  llvm.return %3 : vector<8xf32>
}

// An aligned vector of three halves takes the room of four.
// CHECK-LABEL: @load
// CHECK: %[[FOUR:.*]] = llvm.mlir.constant(4 : i64)
// CHECK: llvm.mul %arg0, %[[FOUR]]
// CHECK-COUNT-3: llvm.load {{.*}} -> i16
llvm.func @load(%offset: i64, %p: !llvm.ptr<1>) -> vector<3xf32> {
  %n = llvm.mlir.constant(3 : i32) : i32
  %0 = spvk.inst CL.vloada_halfn(%offset, %p, %n) : (i64, !llvm.ptr<1>, i32) -> vector<3xf32>
  llvm.return %0 : vector<3xf32>
}

// CHECK-LABEL: @convert
// CHECK: %[[UP:.*]] = llvm.intr.ceil(%arg0)
// CHECK: "llvm.fptoui.sat"(%[[UP]]) : (f32) -> i8
llvm.func @convert(%x: f32) -> i8 {
  %0 = spvk.inst ConvertFToU(%x) {spv.metadata = {spirv.Decorations = [[28 : i32], [39 : i32, 2 : i32]]}} : (f32) -> i8
  llvm.return %0 : i8
}

// CHECK-LABEL: @left_alone
// CHECK: spvk.inst CL.printf(
// CHECK: spvk.inst CompositeConstruct(
llvm.func @left_alone(%p: !llvm.ptr<2>) -> !llvm.struct<(i32)> {
  %0 = spvk.inst CL.printf(%p) : (!llvm.ptr<2>) -> i32
  %1 = spvk.inst CompositeConstruct(%0) : (i32) -> !llvm.struct<(i32)>
  llvm.return %1 : !llvm.struct<(i32)>
}

// -----

llvm.func @wrong_types(%x: i32) -> f32 {
  // expected-error @below {{'sin' cannot take these operands: ('i32') -> ('f32')}}
  %0 = spvk.inst CL.sin(%x) : (i32) -> f32
  llvm.return %0 : f32
}

// -----

llvm.func @variable_rounding(%x: f32, %i: i32, %p: !llvm.ptr<1>) {
  // expected-error @below {{'vstore_half_r' cannot take these operands}}
  spvk.inst CL.vstore_half_r(%x, %i, %p, %i) : (f32, i32, !llvm.ptr<1>, i32) -> ()
  llvm.return
}
