// RUN: spv-opt %s --split-input-file --verify-diagnostics --spv-lower-async-copies \
// RUN:   | FileCheck %s --implicit-check-not spirv.Event

!event = !llvm.target<"spirv.Event">

// A vector of three is copied as one of four.
// CHECK-LABEL: @copy(
// CHECK: llvm.alloca {{.*}} x i64
// CHECK: llvm.load {{.*}} : !llvm.ptr<1> -> vector<4xf32>
// CHECK: llvm.store {{.*}} : vector<4xf32>, !llvm.ptr<3>
// CHECK: spvk.inst ControlBarrier(
llvm.func spir_kernelcc @copy(%to: !llvm.ptr<3>, %from: !llvm.ptr<1>, %n: i64) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %scope = llvm.mlir.constant(2 : i32) : i32
  %slot = llvm.alloca %one x !event : (i32) -> !llvm.ptr
  %none = llvm.mlir.zero : !event
  %event = spvk.inst GroupAsyncCopy(%scope, %to, %from, %n, %n, %none) {pointees = [unit, vector<3xf32>, unit, unit, unit, unit]}
      : (i32, !llvm.ptr<3>, !llvm.ptr<1>, i64, i64, !event) -> !event
  llvm.store %event, %slot : !event, !llvm.ptr
  spvk.inst GroupWaitEvents(%scope, %one, %slot) : (i32, i32, !llvm.ptr) -> ()
  llvm.return
}

// -----

!event = !llvm.target<"spirv.Event">
llvm.func spir_kernelcc @untyped(%to: !llvm.ptr<3>, %from: !llvm.ptr<1>, %n: i64) {
  %scope = llvm.mlir.constant(2 : i32) : i32
  %none = llvm.mlir.zero : !event
  // expected-error @+1 {{an asynchronous copy needs a known element type}}
  %event = spvk.inst GroupAsyncCopy(%scope, %to, %from, %n, %n, %none)
      : (i32, !llvm.ptr<3>, !llvm.ptr<1>, i64, i64, !event) -> !event
  llvm.return
}
