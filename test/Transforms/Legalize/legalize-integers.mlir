// RUN: spv-opt %s --split-input-file --verify-diagnostics --spv-legalize-integers | FileCheck %s

// A sum needs no mask but loses its flags. A right shift reads the top bits.
// CHECK-LABEL: @narrow(%arg0: i32) -> i32
// CHECK-NEXT:    %[[SUM:.*]] = llvm.add %arg0, %arg0 : i32
// CHECK:         %[[MASK:.*]] = llvm.mlir.constant(16777215 : i32)
// CHECK-NEXT:    %[[LOW:.*]] = llvm.and %[[SUM]], %[[MASK]]
// CHECK:         llvm.lshr %[[LOW]]
llvm.func @narrow(%x: i24 {llvm.signext}) -> i24 {
  %0 = llvm.add %x, %x overflow<nuw> : i24
  %one = llvm.mlir.constant(1 : i24) : i24
  %1 = llvm.lshr %0, %one : i24
  llvm.return %1 : i24
}

// CHECK-LABEL: @upper_half(%arg0: !llvm.array<2 x i64>) -> i64
// CHECK-NEXT:    %[[HIGH:.*]] = llvm.extractvalue %arg0[1]
// CHECK-NEXT:    llvm.return %[[HIGH]]
llvm.func @upper_half(%x: i128) -> i64 {
  %64 = llvm.mlir.constant(64 : i128) : i128
  %0 = llvm.lshr %x, %64 : i128
  %1 = llvm.trunc %0 : i128 to i64
  llvm.return %1 : i64
}

// CHECK-LABEL: @switch
// CHECK:         llvm.switch %{{.*}} : i8
// CHECK-NEXT:      3: ^
llvm.func @switch(%x: i2) {
  llvm.switch %x : i2, ^end [
    -1: ^end
  ]
^end:
  llvm.return
}

// CHECK-LABEL: @table() -> !llvm.array<2 x i8>
// CHECK-DAG:     llvm.mlir.constant(1 : i8)
// CHECK-DAG:     llvm.mlir.constant(7 : i8)
llvm.func @table() -> !llvm.array<2 x i3> {
  %0 = llvm.mlir.constant(dense<[1, -1]> : tensor<2xi3>) : !llvm.array<2 x i3>
  llvm.return %0 : !llvm.array<2 x i3>
}

// -----

// expected-error @+1 {{unsupported type 'i5000': the limit is 4096 bits}}
llvm.func @too_wide(i5000)
