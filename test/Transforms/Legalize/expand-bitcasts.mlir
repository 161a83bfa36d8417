// RUN: spv-opt %s --split-input-file --verify-diagnostics --spv-expand-bitcasts | FileCheck %s

// CHECK-LABEL: @left_alone
// CHECK-COUNT-2: llvm.bitcast
llvm.func @left_alone(%x: vector<8xi8>, %y: vector<5xf32>, %p: !llvm.ptr) -> i64 {
  %0 = llvm.bitcast %x : vector<8xi8> to i64
  %1 = llvm.bitcast %y : vector<5xf32> to vector<5xi32>
  llvm.store %1, %p : vector<5xi32>, !llvm.ptr
  llvm.return %0 : i64
}

// CHECK-LABEL: @mask
// CHECK-NEXT:    llvm.mlir.constant(13 : i5)
llvm.func @mask() -> i5 {
  %mask = llvm.mlir.constant(dense<[true, false, true, true, false]> : vector<5xi1>) : vector<5xi1>
  %0 = llvm.bitcast %mask : vector<5xi1> to i5
  llvm.return %0 : i5
}

// 0x321 and 0x654 are the bytes 0x21, 0x43 and 0x65.
// CHECK-LABEL: @straddling
// CHECK-NEXT:    llvm.mlir.constant(dense<[33, 67, 101]> : vector<3xi8>)
llvm.func @straddling() -> vector<3xi8> {
  %lanes = llvm.mlir.constant(dense<[0x321, 0x654]> : vector<2xi12>) : vector<2xi12>
  %0 = llvm.bitcast %lanes : vector<2xi12> to vector<3xi8>
  llvm.return %0 : vector<3xi8>
}

// -----

llvm.func @sizes(%x: vector<5xi1>) -> i8 {
  // expected-error @+1 {{bitcast from 'vector<5xi1>' to 'i8' changes the size}}
  %0 = llvm.bitcast %x : vector<5xi1> to i8
  llvm.return %0 : i8
}
