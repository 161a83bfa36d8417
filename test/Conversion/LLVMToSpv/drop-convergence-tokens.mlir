// RUN: spv-opt %s --spv-drop-convergence-tokens | FileCheck %s

llvm.func @vote(i32)

// CHECK-LABEL: @controlled
// CHECK-NEXT: llvm.call @vote(%arg0) : (i32) -> ()
llvm.func @controlled(%x: i32) {
  %entry = llvm.call_intrinsic "llvm.experimental.convergence.entry"() : () -> !llvm.token
  %loop = llvm.call_intrinsic "llvm.experimental.convergence.loop"() ["convergencectrl"(%entry : !llvm.token)] : () -> !llvm.token
  llvm.call @vote(%x) ["convergencectrl"(%loop : !llvm.token)] : (i32) -> ()
  llvm.return
}
