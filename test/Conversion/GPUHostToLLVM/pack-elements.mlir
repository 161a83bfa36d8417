// RUN: spv-opt --spv-host-pack-elements --split-input-file --verify-diagnostics %s | FileCheck %s

// CHECK: memref.global @nibbles : memref<2xi8> = dense<[33, 3]>
memref.global @nibbles : memref<3xi4> = dense<[1, 2, 3]>

// CHECK: memref.view {{.*}} memref<2xi8> to memref<3xi4>
// CHECK: llvm.atomicrmw _and
// CHECK: llvm.atomicrmw _or
// CHECK-COUNT-2: memref.load {{.*}} memref<8xi1>
// CHECK: vector.load {{.*}} memref<8xi8>
func.func @accesses(%i: index, %x: i4, %flags: memref<8xi1>, %bytes: memref<8xi8>) {
  %nibbles = memref.get_global @nibbles : memref<3xi4>
  memref.store %x, %nibbles[%i] : memref<3xi4>
  %two = vector.load %flags[%i] : memref<8xi1>, vector<2xi1>
  %whole = vector.load %bytes[%i] : memref<8xi8>, vector<2xi8>
  return
}

// -----

func.func @atomic(%x: memref<i4>, %v: i4) {
  // expected-error @+1 {{on the host, 'memref.atomic_rmw' cannot access 'memref<i4>' as kernels lay it out}}
  %old = memref.atomic_rmw addi %v, %x[] : (i4, memref<i4>) -> i4
  return
}
