// RUN: spv-opt %s --spv-raise-traps --spv-describe-kernels --spv-add-checked-entries \
// RUN:   | FileCheck %s --implicit-check-not=@fault_status --implicit-check-not=@__spv_checked_

// CHECK: llvm.mlir.global internal @tile(
// CHECK: llvm.mlir.global internal @[[TILE:tile_[0-9]+]](
llvm.mlir.global internal @tile() {addr_space = 3 : i32} : i32

// CHECK-LABEL: llvm.func internal @fill(
// CHECK:         llvm.mlir.addressof @tile :
// CHECK-LABEL: llvm.func internal @__spv_checked_fill(
// CHECK:         llvm.mlir.addressof @[[TILE]] :
llvm.func internal @fill(%x: i32) {
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  llvm.store %x, %tile : i32, !llvm.ptr<3>
  llvm.return
}

llvm.func internal @shared() {
  llvm.return
}

// CHECK-LABEL: llvm.func spir_kernelcc @traps(%{{[^:]*}}: i32) attributes
// CHECK-SAME:      checked_entry = "__spv_checked_traps"
// CHECK:         llvm.call @fill(
// CHECK-NOT:     report
// CHECK-LABEL: llvm.func spir_kernelcc @__spv_checked_traps(
// CHECK-SAME:      i32, %[[STATUS:[^:]*]]: !llvm.ptr<1>) attributes {{.*}}spvk.helper
// CHECK:         llvm.call @__spv_checked_fill(
// CHECK:         llvm.call @shared()
// CHECK:         llvm.call @__spv_report_fault(%{{.*}}, %[[STATUS]])
llvm.func spir_kernelcc @traps(%x: i32) {
  llvm.call @fill(%x) : (i32) -> ()
  llvm.call @shared() : () -> ()
  llvm.intr.trap
  llvm.unreachable
}

// CHECK-LABEL: llvm.func spir_kernelcc @never_traps()
// CHECK-NOT:     checked_entry
llvm.func spir_kernelcc @never_traps() {
  llvm.return
}

// CHECK-LABEL: llvm.func internal @__spv_report_fault(
// CHECK-SAME:      i32, %[[STATUS:[^:]*]]: !llvm.ptr<1>)
// CHECK:         llvm.cmpxchg %[[STATUS]]
