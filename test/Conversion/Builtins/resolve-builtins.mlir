// RUN: spv-opt %s --spv-resolve-builtins --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s

// CHECK-NOT: @_Z3maxjj
llvm.func @_Z3maxjj(i32, i32) -> i32
llvm.func @_Z3cosDh(f16) -> f16
llvm.func @_Z18__spirv_AtomicLoadPU3AS1iii(!llvm.ptr<1>, i32, i32) -> i32
// These only share a name with a builtin.
llvm.func @_Z3maxPiS_(!llvm.ptr, !llvm.ptr) -> !llvm.ptr
llvm.func @abs(i32) -> i32

// CHECK-LABEL: @calls
// CHECK: spvk.inst CL.u_max(
// CHECK: llvm.fpext
// CHECK-NEXT: spvk.inst CL.cos({{.*}}) : (f32) -> f32
// CHECK-NEXT: llvm.fptrunc
// CHECK: spvk.inst AtomicLoad({{.*}}) {pointees = [i32, unit, unit]}
// CHECK: llvm.call @_Z3maxPiS_
// CHECK: llvm.call @abs
// CHECK: spvk.builtin WorkgroupId : vector<3xi64>
// CHECK: spvk.inst CL.u_clamp(
llvm.func @calls(%n: i32, %h: f16, %g: !llvm.ptr<1>, %p: !llvm.ptr) {
  %0 = llvm.call @_Z3maxjj(%n, %n) : (i32, i32) -> i32
  %1 = llvm.call @_Z3cosDh(%h) : (f16) -> f16
  %2 = llvm.call @_Z18__spirv_AtomicLoadPU3AS1iii(%g, %n, %n) : (!llvm.ptr<1>, i32, i32) -> i32
  %3 = llvm.call @_Z3maxPiS_(%p, %p) : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  %4 = llvm.call @abs(%n) : (i32) -> i32
  %5 = llvm.call_intrinsic "llvm.spv.group.id.i32"(%n) : (i32) -> i32
  %6 = llvm.call_intrinsic "llvm.spv.uclamp.i32"(%n, %n, %n) : (i32, i32, i32) -> i32
  llvm.return
}

llvm.mlir.global external constant @__spirv_BuiltInGlobalSize() {addr_space = 1 : i32} : !llvm.struct<(array<3 x i64>)>

// CHECK-LABEL: @variable
// CHECK: %[[SIZE:.*]] = spvk.builtin GlobalSize
// CHECK: %[[LANE:.*]] = llvm.mlir.constant(2 : i32)
// CHECK: llvm.extractelement %[[SIZE]][%[[LANE]] : i32]
llvm.func @variable() -> i64 {
  %all = llvm.mlir.addressof @__spirv_BuiltInGlobalSize : !llvm.ptr<1>
  %last = llvm.getelementptr %all[16] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %size = llvm.load %last : !llvm.ptr<1> -> i64
  llvm.return %size : i64
}

// -----

// CHECK: llvm.call @__spirv_teleport()
// CHECK: llvm.call @__spirv_ocl_teleport()
llvm.func @__spirv_teleport()
llvm.func @__spirv_ocl_teleport()
llvm.func @imports() {
  llvm.call @__spirv_teleport() : () -> ()
  llvm.call @__spirv_ocl_teleport() : () -> ()
  llvm.return
}

// -----

llvm.func @__spirv_IAdd()
llvm.func @mistyped() {
  // expected-error @+1 {{'__spirv_IAdd' names no SPIR-V instruction or variable of type}}
  llvm.call @__spirv_IAdd() : () -> ()
  llvm.return
}

// -----

llvm.mlir.global external @__spirv_BuiltInWorkDim() {addr_space = 1 : i32} : i32
llvm.func @escapes() -> !llvm.ptr<1> {
  %address = llvm.mlir.addressof @__spirv_BuiltInWorkDim : !llvm.ptr<1>
  // expected-error @+1 {{has no address}}
  llvm.return %address : !llvm.ptr<1>
}
