// RUN: spv-opt --spv-gpu-pack-sub-bytes --split-input-file --verify-diagnostics %s | FileCheck %s

// Element 6 starts byte 3, and the vector covers whole bytes.
// CHECK-LABEL: @whole
// CHECK: %[[THREE:.*]] = llvm.mlir.constant(3 : i64)
// CHECK: %[[BYTE:.*]] = llvm.getelementptr %arg0[%[[THREE]]] : {{.*}}, i8
// CHECK: %[[BYTES:.*]] = llvm.load %[[BYTE]] {{.*}} -> vector<4xi8>
// CHECK: llvm.bitcast %[[BYTES]] : vector<4xi8> to vector<8xi4>
llvm.func @whole(%x: !llvm.ptr<1>) -> vector<8xi4> {
  %six = llvm.mlir.constant(6 : i64) : i64
  %p = llvm.getelementptr %x[%six] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, i4
  %v = llvm.load %p : !llvm.ptr<1> -> vector<8xi4>
  llvm.return %v : vector<8xi4>
}

// Another work-item may write the other half of the byte.
// CHECK-LABEL: @shared
// CHECK: llvm.atomicrmw _and {{.*}} syncscope("workgroup")
// CHECK: llvm.atomicrmw _or {{.*}} syncscope("workgroup")
llvm.func @shared(%x: !llvm.ptr<3>, %i: i64, %v: i4) {
  %p = llvm.getelementptr %x[%i] : (!llvm.ptr<3>, i64) -> !llvm.ptr<3>, i4
  llvm.store %v, %p : i4, !llvm.ptr<3>
  llvm.return
}

// CHECK-LABEL: @own
// CHECK-NOT: atomicrmw
// CHECK: llvm.store {{.*}} : i8, !llvm.ptr
llvm.func @own(%x: !llvm.ptr, %i: i64, %v: i2) {
  %p = llvm.getelementptr %x[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i2
  llvm.store %v, %p : i2, !llvm.ptr
  llvm.return
}

// -----

// The cast would make shared memory look private.
llvm.func @flat(%x: !llvm.ptr<1>, %v: i4) {
  // expected-error @+2 {{--spv-gpu-pack-sub-bytes needs the form 'named_spaces'}}
  // expected-note @+1 {{leaves that form}}
  %p = llvm.addrspacecast %x : !llvm.ptr<1> to !llvm.ptr
  llvm.store %v, %p : i4, !llvm.ptr
  llvm.return
}
