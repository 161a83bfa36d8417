// RUN: spv-opt --spv-gpu-lower-allocations --split-input-file --verify-diagnostics %s | FileCheck %s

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

// -----

!shared = memref<8xf32, 3>

// The first loop's next store could overtake a slower work-item's load.
// CHECK-LABEL: func.func @reused
// CHECK: scf.for
// CHECK-NEXT: gpu.barrier
// CHECK: scf.for
// CHECK-NEXT: memref.get_global
func.func @reused(%i: index, %j: index, %x: f32) {
  scf.for %k = %i to %j step %j {
    %tile = memref.alloc() : !shared
    memref.store %x, %tile[%i] : !shared
    gpu.barrier
    %y = memref.load %tile[%j] : !shared
  }
  scf.for %k = %i to %j step %j {
    %tile = memref.alloc() : !shared
    memref.store %x, %tile[%i] : !shared
    gpu.barrier
    %y = memref.load %tile[%j] : !shared
    gpu.barrier
  }
  return
}

// -----

!own = memref<f32, 5>

// The earlier memory is dead wherever the allocation runs.
// CHECK-LABEL: func.func @replaced
// CHECK: memref.alloca
func.func @replaced(%first: !own, %n: index, %c: i1) {
  scf.for %k = %n to %n step %n iter_args(%old = %first) -> !own {
    %next = scf.if %c -> !own {
      %x = memref.load %old[] : !own
      %new = memref.alloc() : !own
      memref.store %x, %new[] : !own
      memref.dealloc %old : !own
      scf.yield %new : !own
    } else {
      scf.yield %old : !own
    }
    scf.yield %next : !own
  }
  return
}

// -----

!own = memref<f32, 5>

func.func @still_in_use(%first: !own) {
  cf.br ^loop(%first : !own)
// expected-note @+1 {{the earlier memory arrives here}}
^loop(%old: !own):
  // expected-error @+1 {{this allocation runs in a loop while an earlier iteration's memory is still in use}}
  %new = memref.alloc() : !own
  memref.copy %old, %new : !own to !own
  cf.br ^loop(%new : !own)
}
