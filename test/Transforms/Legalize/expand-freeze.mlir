// RUN: spv-opt %s --spv-expand-freeze | FileCheck %s --implicit-check-not=llvm.freeze

// CHECK-LABEL: @literal
// CHECK-NEXT:    %[[ZERO:.*]] = llvm.mlir.constant(0 : i32)
// CHECK-NEXT:    llvm.return %[[ZERO]]
llvm.func @literal() -> i32 {
  %0 = llvm.mlir.poison : i32
  %1 = llvm.freeze %0 : i32
  llvm.return %1 : i32
}

// CHECK-LABEL: @flags
// CHECK-NEXT:    %[[SUM:.*]] = llvm.add %arg0, %arg0 : i32
// CHECK-NEXT:    %[[BITS:.*]] = llvm.or %[[SUM]], %arg0 : i32
// CHECK-NEXT:    llvm.return %[[BITS]]
llvm.func @flags(%x: i32 {llvm.noundef}) -> i32 {
  %0 = llvm.add %x, %x overflow<nsw> : i32
  %1 = llvm.or disjoint %0, %x : i32
  %2 = llvm.freeze %1 : i32
  llvm.return %2 : i32
}

// CHECK-LABEL: @oversized_shift
// CHECK:         %[[SLOT:.*]] = llvm.alloca
// CHECK:         %[[SHIFTED:.*]] = llvm.shl
// CHECK:         llvm.store volatile %[[SHIFTED]], %[[SLOT]]
// CHECK:         %[[STABLE:.*]] = llvm.load volatile %[[SLOT]]
// CHECK:         llvm.return %[[STABLE]]
llvm.func @oversized_shift(%x: i32 {llvm.noundef}) -> i32 {
  %0 = llvm.shl %x, %x : i32
  %1 = llvm.freeze %0 : i32
  llvm.return %1 : i32
}

// CHECK-LABEL: @phi_of_undef
// CHECK:         llvm.load volatile
llvm.func @phi_of_undef(%c: i1, %x: i32 {llvm.noundef}) -> i32 {
  %undef = llvm.mlir.undef : i32
  llvm.cond_br %c, ^join(%x : i32), ^join(%undef : i32)
^join(%phi: i32):
  %0 = llvm.freeze %phi : i32
  llvm.return %0 : i32
}
