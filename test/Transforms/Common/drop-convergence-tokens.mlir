// RUN: spv-opt %s --spv-drop-convergence-tokens | FileCheck %s
// RUN: spv-opt %s --spv-drop-convergence-tokens=leave-markers | FileCheck %s --check-prefix=MARK

llvm.func @vote(i32)

// CHECK-LABEL: @controlled
// CHECK-NEXT: llvm.call @vote(%arg0) : (i32) -> ()
llvm.func @controlled(%x: i32) {
  %entry = llvm.call_intrinsic "llvm.experimental.convergence.entry"() : () -> !llvm.token
  %loop = llvm.call_intrinsic "llvm.experimental.convergence.loop"() ["convergencectrl"(%entry : !llvm.token)] : () -> !llvm.token
  llvm.call @vote(%x) ["convergencectrl"(%loop : !llvm.token)] : (i32) -> ()
  llvm.return
}

// MARK-LABEL: @marked
// MARK-NEXT: %[[TOKEN:.*]] = spvk.define_token
// MARK: ^bb1:
// MARK-COUNT-1: spvk.use_token %[[TOKEN]]
// MARK-NOT: convergence
llvm.func @marked(%x: i32) {
  %entry = llvm.call_intrinsic "llvm.experimental.convergence.entry"() : () -> !llvm.token
  llvm.br ^next
^next:
  llvm.call @vote(%x) ["convergencectrl"(%entry : !llvm.token)] : (i32) -> ()
  llvm.call @vote(%x) ["convergencectrl"(%entry : !llvm.token)] : (i32) -> ()
  llvm.return
}
