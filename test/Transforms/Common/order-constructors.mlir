// RUN: spv-opt %s --split-input-file --spv-order-constructors --verify-diagnostics | FileCheck %s

// CHECK: llvm.func spir_kernelcc @late() attributes {spvk.constructor = 1 : i32}
llvm.func spir_kernelcc @late() {
  llvm.return
}

// CHECK: llvm.func internal @plain() {
llvm.func internal @plain() {
  llvm.return
}

// CHECK: @marked() attributes {{.*}}spvk.constructor = 3 : i32
llvm.func spir_kernelcc @marked() attributes {spv.metadata = {spirv.ExecutionMode = [[33 : i32]]}} {
  llvm.return
}

// CHECK: llvm.func spir_kernelcc @low() attributes {spvk.destructor = 1 : i32}
llvm.func spir_kernelcc @low() {
  llvm.return
}

// CHECK: llvm.func spir_kernelcc @high() attributes {spvk.destructor = 0 : i32}
llvm.func spir_kernelcc @high() {
  llvm.return
}

// CHECK: ctors = [@late, @plain.kernel, @late.kernel]
llvm.mlir.global_ctors ctors = [@late, @plain, @late], priorities = [9 : i32, 2 : i32, 9 : i32],
    data = [#llvm.zero, #llvm.zero, #llvm.zero]
llvm.mlir.global_dtors dtors = [@low, @high], priorities = [1 : i32, 2 : i32],
    data = [#llvm.zero, #llvm.zero]

// CHECK:      llvm.func spir_kernelcc @plain.kernel() attributes {spvk.constructor = 0 : i32}
// CHECK-NEXT:   llvm.call @plain()
// CHECK:      llvm.func spir_kernelcc @late.kernel() attributes {spvk.constructor = 2 : i32}
// CHECK-NEXT:   llvm.call spir_kernelcc @late()

// -----

// expected-error @below {{'takes' constructs or destroys globals, so it can take no arguments}}
llvm.func spir_kernelcc @takes(%0: i32) {
  llvm.return
}
llvm.mlir.global_ctors ctors = [@takes], priorities = [0 : i32], data = [#llvm.zero]
