// RUN: spv-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: llvm.func @unused_sum
// CHECK-NEXT: llvm.return
llvm.func @unused_sum(%a: i32) {
  %sum = llvm.add %a, %a : i32
  llvm.return
}
