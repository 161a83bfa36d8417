// RUN: spv-opt %s --lower-shader-operations=missing-widths=64 | FileCheck %s

// CHECK-LABEL: @floats
// CHECK-NEXT: spvk.inst GL.NMin(
// CHECK-NEXT: spvk.inst GL.FMax(
// CHECK-NEXT: spvk.inst GL.Fma({{.*}}) : (f32, f32, f32)
// CHECK-NEXT: spvk.inst IsNan(
// CHECK-NEXT: llvm.return
llvm.func @floats(%x: f32, %y: f32) -> i1 {
  %0 = llvm.intr.minnum(%x, %y) : (f32, f32) -> f32
  %1 = llvm.intr.maxnum(%0, %y) {fastmathFlags = #llvm.fastmath<nnan>} : (f32, f32) -> f32
  %2 = llvm.intr.fmuladd(%1, %x, %y) : (f32, f32, f32) -> f32
  %3 = llvm.fcmp "uno" %2, %2 : f32
  llvm.return %3 : i1
}

// CHECK-LABEL: @integers
// CHECK-NEXT: spvk.inst GL.SMin(
// CHECK-NEXT: llvm.sdiv
// CHECK-NEXT: llvm.mul
// CHECK-NEXT: llvm.sub
// CHECK-NEXT: llvm.zext
// CHECK-NEXT: spvk.inst BitCount({{.*}}) : (i32) -> i32
llvm.func @integers(%x: i16, %y: i16) -> i16 {
  %0 = llvm.intr.smin(%x, %y) : (i16, i16) -> i16
  %1 = llvm.srem %0, %y : i16
  %2 = llvm.intr.ctpop(%1) : (i16) -> i16
  llvm.return %2 : i16
}

// CHECK-LABEL: @wide_lanes
// CHECK: llvm.select
// CHECK-NOT: llvm.select
// CHECK: llvm.extractelement %arg1[
llvm.func @wide_lanes(%x: vector<2xf64>, %y: vector<2xf32>, %i: i32) -> f64 {
  %0 = llvm.extractelement %x[%i : i32] : vector<2xf64>
  %1 = llvm.extractelement %y[%i : i32] : vector<2xf32>
  %2 = llvm.fpext %1 : f32 to f64
  %3 = llvm.fadd %0, %2 : f64
  llvm.return %3 : f64
}

// CHECK-LABEL: @missing_width
// CHECK-NEXT: llvm.icmp "ult"
// CHECK-NEXT: llvm.select
llvm.func @missing_width(%x: i64, %y: i64) -> i64 {
  %0 = llvm.intr.umin(%x, %y) : (i64, i64) -> i64
  llvm.return %0 : i64
}

// CHECK-LABEL: @left_alone
// CHECK-NEXT: llvm.fcmp "one"
llvm.func @left_alone(%x: f32, %y: f32) -> i1 {
  %0 = llvm.fcmp "one" %x, %y : f32
  llvm.return %0 : i1
}
