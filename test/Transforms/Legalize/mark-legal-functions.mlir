// RUN: spv-opt %s --spv-mark-legal-functions | FileCheck %s
// RUN: spv-opt %s --legalize-llvm | FileCheck %s --check-prefix=ALL --implicit-check-not=spvk.legal

// CHECK: llvm.func @plain({{.*}} attributes {spvk.legal} {
llvm.func @plain(%x: i32) -> i32 {
  llvm.return %x : i32
}

// A mark in the input is not believed.
// CHECK: llvm.func @odd(%arg0: i24) -> i24 {
// ALL: llvm.func @odd(%arg0: i32) -> i32 {
llvm.func @odd(%x: i24) -> i24 attributes {spvk.legal} {
  llvm.return %x : i24
}

// CHECK: llvm.func @traps() {
llvm.func @traps() {
  llvm.intr.trap
  llvm.unreachable
}

// A legal function still follows what becomes of its callee.
// CHECK: llvm.func @caller() attributes {spvk.legal} {
// ALL: llvm.call @traps
// ALL-NEXT: llvm.return
llvm.func @caller() {
  llvm.call @traps() : () -> ()
  llvm.unreachable
}
