// RUN: spv-opt %s --split-input-file --verify-diagnostics --spv-guard-matrices | FileCheck %s

// Its rows have 32 bytes, and its columns 8.
!matrix = !llvm.target<"spirv.CooperativeMatrixKHR", f16, 3, 4, 16, 2>

// CHECK-LABEL: @proven(
// CHECK-NOT: llvm.intr.trap
llvm.func @proven(%base: !llvm.ptr<1> {llvm.align = 16 : i64}, %n: i32) {
  %by_rows = llvm.mlir.constant(0 : i32) : i32
  %by_columns = llvm.mlir.constant(1 : i32) : i32
  %four = llvm.mlir.constant(4 : i32) : i32
  %eight = llvm.mlir.constant(8 : i32) : i32
  %eights = llvm.mul %n, %eight : i32
  %from = llvm.getelementptr %base[%eights] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, f16
  %m = spvk.inst CooperativeMatrixLoadKHR(%from, %by_rows, %eights) {pointees = [f16, unit, unit]}
    : (!llvm.ptr<1>, i32, i32) -> !matrix
  %to = llvm.getelementptr %base[4] : (!llvm.ptr<1>) -> !llvm.ptr<1>, f16
  spvk.inst CooperativeMatrixStoreKHR(%to, %m, %by_columns, %four) {pointees = [f16, unit, unit, unit]}
    : (!llvm.ptr<1>, !matrix, i32, i32) -> ()
  llvm.return
}

// CHECK-LABEL: @unproven(
// CHECK: %[[ADDRESS:.*]] = llvm.ptrtoint
// CHECK: %[[MASK:.*]] = llvm.mlir.constant(15 : i32)
// CHECK: llvm.and %[[ADDRESS]], %[[MASK]]
// CHECK: llvm.intr.trap
// CHECK: CooperativeMatrixLoadKHR
// CHECK-NOT: llvm.ptrtoint
// CHECK: llvm.mul %arg1
// CHECK: llvm.intr.trap
// CHECK: CooperativeMatrixStoreKHR
llvm.func @unproven(%base: !llvm.ptr<1> {llvm.align = 16 : i64}, %n: i32) {
  %by_rows = llvm.mlir.constant(0 : i32) : i32
  %stride = llvm.mlir.constant(16 : i32) : i32
  %from = llvm.getelementptr %base[%n] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, f16
  %m = spvk.inst CooperativeMatrixLoadKHR(%from, %by_rows, %stride) {pointees = [f16, unit, unit]}
    : (!llvm.ptr<1>, i32, i32) -> !matrix
  spvk.inst CooperativeMatrixStoreKHR(%base, %m, %by_rows, %n) {pointees = [f16, unit, unit, unit]}
    : (!llvm.ptr<1>, !matrix, i32, i32) -> ()
  llvm.return
}

// -----

llvm.func @constant_stride(%base: !llvm.ptr<1>) {
  %by_rows = llvm.mlir.constant(0 : i32) : i32
  %stride = llvm.mlir.constant(20 : i32) : i32
  // expected-error @+1 {{must start at a multiple of 16 bytes, but they are 40 apart}}
  %m = spvk.inst CooperativeMatrixLoadKHR(%base, %by_rows, %stride) {pointees = [f16, unit, unit]}
    : (!llvm.ptr<1>, i32, i32) -> !llvm.target<"spirv.CooperativeMatrixKHR", f16, 3, 16, 16, 2>
  llvm.return
}
