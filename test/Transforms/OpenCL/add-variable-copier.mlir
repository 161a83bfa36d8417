// RUN: spv-opt %s --split-input-file --spv-describe-kernels --spv-add-variable-copier | FileCheck %s

// CHECK: variables = [<name = "count", size = 4>], copy_entry = "__spv_variables_kernel"
llvm.mlir.global external @table(0 : i32) {addr_space = 2 : i32, spvk.host_name = "table"} : i32
llvm.mlir.global external @count(0 : i32) {addr_space = 1 : i32, spvk.host_name = "count"} : i32

llvm.func spir_kernelcc @kernel() {
  llvm.return
}

// CHECK-LABEL: llvm.func spir_kernelcc @__spv_variables_kernel(
// CHECK-SAME:    spvk.helper
// CHECK-NOT:     @table
// CHECK:         llvm.mlir.addressof @count
// CHECK-NOT:     @table

// -----

// A library gains no kernel.
// CHECK:     spvk.abi = #spvk.abi<>
// CHECK-NOT: llvm.func
llvm.mlir.global external @count(0 : i32) {addr_space = 1 : i32, spvk.host_name = "count"} : i32
