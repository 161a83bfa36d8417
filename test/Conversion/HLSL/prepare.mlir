// RUN: spv-opt %s --split-input-file --verify-diagnostics --spv-prepare-hlsl | FileCheck %s

// CHECK: llvm.mlir.global external @shared() {addr_space = 3 : i32} : i32
llvm.mlir.global internal @shared(0 : i32) {addr_space = 3 : i32} : i32

// CHECK: llvm.func spir_kernelcc @main()
// CHECK-SAME: reqd_work_group_size = array<i32: 8, 4, 1>
llvm.func @main() attributes {passthrough = [["hlsl.shader", "compute"], ["hlsl.numthreads", "8,4,1"]]} {
  llvm.return
}

// The lowest set bit is the highest one of `x & -x`.
// CHECK: llvm.func internal @low_bit(%[[X:.*]]: i32)
// CHECK: %[[NEGATED:.*]] = llvm.sub %{{.*}}, %[[X]]
// CHECK: %[[BIT:.*]] = llvm.and %[[X]], %[[NEGATED]]
// CHECK: %[[ZEROS:.*]] = "llvm.intr.ctlz"(%[[BIT]])
// CHECK: %[[TOP:.*]] = llvm.mlir.constant(31 : i32)
// CHECK: %[[INDEX:.*]] = llvm.sub %[[TOP]], %[[ZEROS]]
// CHECK: llvm.return %[[INDEX]]
llvm.func @low_bit(%x: i32) -> i32 {
  %index = llvm.call_intrinsic "llvm.spv.firstbitlow.i32"(%x) : (i32) -> i32
  llvm.return %index : i32
}

// CHECK: @non_uniform(%[[INDEX:.*]]: i32)
// CHECK-NEXT: llvm.return %[[INDEX]]
llvm.func @non_uniform(%index: i32) -> i32 {
  %marked = llvm.call_intrinsic "llvm.spv.resource.nonuniformindex"(%index) : (i32) -> i32
  llvm.return %marked : i32
}

// A formula applies only to the types that it was written for.
// CHECK: @wrong_types(
// CHECK-NEXT: llvm.call_intrinsic "llvm.spv.reflect.i32"
llvm.func @wrong_types(%x: i32) -> i32 {
  %y = llvm.call_intrinsic "llvm.spv.reflect.i32"(%x, %x) : (i32, i32) -> i32
  llvm.return %y : i32
}

// -----

// expected-error @+1 {{'main' is a pixel shader; only compute shaders can be compiled}}
llvm.func @main() attributes {passthrough = [["hlsl.shader", "pixel"]]} {
  llvm.return
}

// -----

llvm.func @derivative(%x: f32) -> f32 {
  // expected-error @+1 {{'fwidth' needs a pixel shader}}
  %y = llvm.call_intrinsic "llvm.spv.fwidth.f32"(%x) : (f32) -> f32
  llvm.return %y : f32
}
