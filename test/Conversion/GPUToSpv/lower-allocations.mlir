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

// CHECK-LABEL: func.func @still_in_use
// CHECK: %[[FIRST:.*]] = memref.alloca
// CHECK: %[[SECOND:.*]] = memref.alloca
// CHECK: ^bb1(%[[OLD:[0-9]+]]: memref
// CHECK: memref.extract_aligned_pointer_as_index %[[OLD]]
// CHECK: memref.extract_aligned_pointer_as_index %[[SECOND]]
// CHECK: arith.select %{{.*}}, %[[FIRST]], %[[SECOND]]
func.func @still_in_use(%first: !own) {
  cf.br ^loop(%first : !own)
^loop(%old: !own):
  %new = memref.alloc() : !own
  memref.copy %old, %new : !own to !own
  cf.br ^loop(%new : !own)
}

// -----

!m = memref<f32, 5>

func.func @too_many_in_use(%m: !m, %n: index) {
  scf.for %k = %n to %n step %n iter_args(%0=%m, %1=%m, %2=%m, %3=%m, %4=%m, %5=%m, %6=%m, %7=%m,
      %8=%m, %9=%m, %10=%m, %11=%m, %12=%m, %13=%m, %14=%m, %15=%m, %16=%m)
      -> (!m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m) {
    // expected-error @+1 {{while 17 memrefs may still use the memory of earlier iterations, and the limit is 16}}
    %new = memref.alloc() : !m
    memref.copy %16, %new : !m to !m
    scf.yield %new, %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15
      : !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m
  }
  return
}

// -----

// CHECK-LABEL: func.func @ragged
// CHECK: %[[END:.*]] = arith.minsi
// CHECK: %[[SIZE:.*]] = arith.subi %[[END]]
// CHECK: memref.alloca() : memref<3x4xf32>
// CHECK: memref.reinterpret_cast {{.*}} sizes: [3, %[[SIZE]]], strides: [%[[SIZE]], 1]
func.func @ragged(%i: index, %n: index) {
  %c4 = arith.constant 4 : index
  %next = arith.addi %i, %c4 : index
  %end = arith.minsi %next, %n : index
  %size = arith.subi %end, %i : index
  %tile = memref.alloc(%size) : memref<3x?xf32>
  return
}

// -----

func.func @only_bounded_below(%n: index) {
  %c4 = arith.constant 4 : index
  %size = arith.maxsi %c4, %n : index
  // expected-error @+1 {{its size needs a constant bound of at most 65536}}
  %tile = memref.alloca(%size) : memref<?xf32>
  return
}

// -----

func.func @too_large(%n: index) {
  %c1024 = arith.constant 1024 : index
  %size = arith.minsi %c1024, %n : index
  // expected-error @+1 {{its sizes allow 1048576 elements, and the limit is 65536}}
  %tile = memref.alloca(%size, %size) : memref<?x?xf32>
  return
}

// -----

func.func @outlives_its_function() -> memref<4xf32> {
  // expected-error @+1 {{it has no heap}}
  %tile = memref.alloc() : memref<4xf32>
  return %tile : memref<4xf32>
}
