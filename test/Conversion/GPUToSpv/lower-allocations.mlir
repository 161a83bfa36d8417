// RUN: spv-opt --spv-gpu-lower-allocations %s | FileCheck %s

!shared = memref<8xf32, #gpu.address_space<workgroup>>

// CHECK: memref.global "private" @[[SHARED:.*]] : memref<8xf32, #gpu.address_space<workgroup>>
// CHECK-LABEL: func.func @stage
// CHECK: %[[TILE:.*]] = memref.get_global @[[SHARED]]
// CHECK: %[[OWN:.*]] = memref.alloca() : memref<8xf32>
// CHECK: scf.for %[[I:.*]] =
// CHECK-NEXT: %[[V:.*]] = memref.load %[[TILE]][%[[I]]]
// CHECK-NEXT: memref.store %[[V]]
// CHECK-NOT: memref.dealloc
func.func @stage() {
  %c8 = arith.constant 8 : index
  %tile = memref.alloc() : !shared
  %own = memref.alloca(%c8) : memref<?xf32>
  memref.copy %tile, %own : !shared to memref<?xf32>
  memref.dealloc %tile : !shared
  return
}
