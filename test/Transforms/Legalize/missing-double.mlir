// RUN: spv-opt %s --legalize-llvm=native-double=false --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=f64

// A double that is only moved needs no capability.
// CHECK-LABEL: @moves
// CHECK: llvm.alloca {{.*}} x !llvm.struct<(i64, i32)>
// CHECK: llvm.load {{.*}} -> i64
// CHECK: llvm.xor
llvm.func @moves(%p: !llvm.ptr<1>) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %union = llvm.alloca %one x !llvm.struct<(f64, i32)> : (i32) -> !llvm.ptr
  %0 = llvm.load %p : !llvm.ptr<1> -> f64
  %1 = llvm.fneg %0 : f64
  llvm.store %1, %union : f64, !llvm.ptr
  llvm.return
}

// -----

llvm.func @computes(%x: f32) -> i64 {
  // expected-error @below {{computing with double needs the capability Float64, which the target lacks; add +Float64}}
  %0 = llvm.fpext %x : f32 to f64
  %1 = llvm.bitcast %0 : f64 to i64
  llvm.return %1 : i64
}
