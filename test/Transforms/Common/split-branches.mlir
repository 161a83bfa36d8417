// RUN: spv-opt %s --spv-split-branches=limit=2 | FileCheck %s
// RUN: spv-opt %s --spv-split-branches=limit=4 | FileCheck %s --check-prefix FITS

// CHECK: llvm.switch %arg0 : i32, ^[[REST:.*]] [
// CHECK-NEXT: 1: ^[[EARLY:.*]](%arg1 : i32),
// CHECK-NEXT: 2: ^[[EARLY]](%arg1 : i32)
// CHECK: ^[[REST]]:
// CHECK-NEXT: llvm.switch %arg0 : i32, ^[[LATE:.*]](%arg0 : i32) [
// CHECK-NEXT: 3: ^[[LATE]](%arg1 : i32)
// CHECK-COUNT-2: llvm.br ^bb4(

// FITS: llvm.switch
// FITS-NOT: {{llvm.switch|llvm.br}}
llvm.func @four_edges(%key: i32, %x: i32) -> i32 {
  llvm.switch %key : i32, ^exit(%key : i32) [
    1: ^exit(%x : i32), 2: ^exit(%x : i32), 3: ^exit(%x : i32)
  ]
^exit(%result: i32):
  llvm.return %result : i32
}
