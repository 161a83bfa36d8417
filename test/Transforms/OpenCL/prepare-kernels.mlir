// RUN: spv-opt %s --spv-prepare-kernels | FileCheck %s

// CHECK-LABEL: llvm.func internal spir_funccc @inner.body(%arg0: !llvm.struct<(i32)>)
// CHECK-LABEL: llvm.func spir_kernelcc @inner(
// CHECK-SAME: %arg0: !llvm.ptr {llvm.byval = !llvm.struct<(i32)>})
// CHECK-NEXT: %[[VALUE:.*]] = llvm.load %arg0
// CHECK-NEXT: llvm.call spir_funccc @inner.body(%[[VALUE]])
llvm.func spir_kernelcc @inner(%value: !llvm.struct<(i32)>) {
  llvm.return
}

// CHECK-LABEL: llvm.func @helper(%arg0: !llvm.struct<(i32)>)
// CHECK-NEXT: llvm.call spir_funccc @inner.body(%arg0)
llvm.func @helper(%value: !llvm.struct<(i32)>) {
  llvm.call spir_kernelcc @inner(%value) : (!llvm.struct<(i32)>) -> ()
  llvm.return
}
