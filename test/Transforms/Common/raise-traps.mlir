// RUN: spv-opt %s --split-input-file --spv-raise-traps | FileCheck %s

// CHECK-LABEL: llvm.func internal @inner(
// CHECK-SAME:      %[[FLAG:[^:]*]]: !llvm.ptr) -> i32 {
// CHECK:         llvm.store %{{.*}}, %[[FLAG]]
// CHECK-NOT:     trap
llvm.func internal @inner() -> i32 {
  llvm.intr.trap
  llvm.unreachable
}

// An export keeps its signature.
// CHECK-LABEL: llvm.func internal spir_funccc @exported.body(
// CHECK-SAME:      %[[FLAG:[^:]*]]: !llvm.ptr)
// CHECK:         llvm.call @inner(%[[FLAG]])
// CHECK-NOT:     trap
// CHECK-LABEL: llvm.func @exported() -> i32
// CHECK:         llvm.intr.trap
llvm.func @exported() -> i32 {
  %0 = llvm.call @inner() : () -> i32
  llvm.return %0 : i32
}

llvm.func internal @wait(%0: i32) {
  spvk.inst ControlBarrier(%0, %0, %0) : (i32, i32, i32) -> ()
  llvm.return
}

// CHECK-NOT:   @wait
// CHECK-LABEL: @kernel
// CHECK:         %[[FLAG:.*]] = llvm.alloca
// CHECK:         llvm.call spir_funccc @exported.body(%[[FLAG]])
// CHECK-NEXT:    llvm.load %[[FLAG]]
// CHECK:         llvm.intr.trap
// CHECK:         ControlBarrier
llvm.func spir_kernelcc @kernel() {
  %0 = llvm.call @exported() : () -> i32
  llvm.call @wait(%0) : (i32) -> ()
  llvm.return
}

// -----

llvm.func internal @wait(%0: i32) {
  spvk.inst ControlBarrier(%0, %0, %0) : (i32, i32, i32) -> ()
  llvm.return
}

// CHECK-LABEL: @never_traps
// CHECK-NEXT:    llvm.call @wait
llvm.func spir_kernelcc @never_traps(%0: i32) {
  llvm.call @wait(%0) : (i32) -> ()
  llvm.return
}

llvm.func spir_kernelcc @traps() {
  llvm.intr.trap
  llvm.unreachable
}

// -----

// A callee hands the code of its fault to the kernel, which reports it.
// CHECK:       faults = [<message = "too large", function = "check", file = "k.cu", line = 4, column = 2>, <function = "reports">]
// CHECK:       @fault_status{{.*}}fault_status = true
// CHECK-LABEL: @check
// CHECK:         %[[FIRST:.*]] = llvm.mlir.constant(1 : i32)
// CHECK:         llvm.store %[[FIRST]]
llvm.func internal @check() {
  "llvm.intr.trap"() {spvk.message = "too large"} : () -> () loc("/some/folder/k.cu":4:2)
  llvm.unreachable
}

// CHECK-LABEL: @reports
// CHECK:         %[[CODE:.*]] = llvm.load
// CHECK:         llvm.call @__spv_report_fault(%[[CODE]])
// CHECK-NEXT:    llvm.intr.trap
// CHECK:         %[[SECOND:.*]] = llvm.mlir.constant(2 : i32)
// CHECK-NEXT:    llvm.call @__spv_report_fault(%[[SECOND]])
// CHECK-NEXT:    llvm.intr.trap
llvm.func spir_kernelcc @reports() {
  llvm.call @check() : () -> ()
  llvm.intr.trap loc(unknown)
  llvm.unreachable
}

// CHECK-LABEL: llvm.func internal @__spv_report_fault
// CHECK:         llvm.cmpxchg
