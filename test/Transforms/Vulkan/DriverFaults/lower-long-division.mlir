// RUN: spv-opt %s --spv-lower-long-division | FileCheck %s

// CHECK-LABEL: @divisions
// CHECK-NOT: llvm.sdiv
// CHECK: llvm.call @__spv_udiv_i64_i64
// CHECK-LABEL: llvm.func internal @__spv_udiv_i64_i64
// CHECK: llvm.udiv {{.*}} : i32
// CHECK: llvm.cond_br
// CHECK: llvm.udiv {{.*}} : i64
llvm.func @divisions(%x: i64, %y: i64) -> i64 {
  %three = llvm.mlir.constant(3 : i64) : i64
  %0 = llvm.sdiv %x, %three : i64
  %1 = llvm.udiv %0, %y : i64
  llvm.return %1 : i64
}
