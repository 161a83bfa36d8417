// An allocation in a loop is fresh memory, while that of earlier iterations is in use.

// RUN: %if opencl %{ %compile=opencl && %run %}
// RUN: %if vulkan %{ %compile=vulkan && %run %}
// RUN: %if vulkan %{ %compile=vulkan --index-bitwidth=32 -O0 && %run %}

!bytes = memref<8xi8, #gpu.address_space<private>>
!word = memref<i32, #gpu.address_space<private>>
!tile = memref<4xi32, #gpu.address_space<workgroup>>

gpu.module @allocations {
  // The last three terms are alive at once, each as a view into its allocation.
  // PY: [got] = launch("fibonacci", np.int32([9, 0]))
  // PY: expect(got, [55, 89])
  gpu.func @fibonacci(%x: memref<2xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %count = memref.load %x[%c0] : memref<2xi32>
    %first = memref.alloc() : !word
    memref.store %one, %first[] : !word
    %last:2 = scf.for %k = %zero to %count step %one
        iter_args(%older = %first, %old = %first) -> (!word, !word) : i32 {
      %bytes = memref.alloc() {alignment = 4} : !bytes
      %new = memref.view %bytes[%c4][] : !bytes to !word
      memref.store %zero, %new[] : !word
      %a = memref.load %older[] : !word
      %b = memref.load %old[] : !word
      %sum = arith.addi %a, %b : i32
      memref.store %sum, %new[] : !word
      scf.yield %old, %new : !word, !word
    }
    %a = memref.load %last#0[] : !word
    %b = memref.load %last#1[] : !word
    memref.store %a, %x[%c0] : memref<2xi32>
    memref.store %b, %x[%c1] : memref<2xi32>
    gpu.return
  }

  // Each work-item adds its neighbour's last value to its own.
  // PY: want = np.int32([1, 10, 100, 1000])
  // PY: [got] = launch("stencil", want)
  // PY: for _ in range(3): want = want + np.roll(want, -1)
  // PY: expect(got, want)
  gpu.func @stencil(%x: memref<4xi32>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %own = gpu.thread_id x
    %next = affine.apply affine_map<()[s] -> ((s + 1) mod 4)>()[%own]
    %first = memref.alloc() : !tile
    %start = memref.load %x[%own] : memref<4xi32>
    memref.store %start, %first[%own] : !tile
    %last = scf.for %k = %c0 to %c3 step %c1 iter_args(%old = %first) -> !tile {
      gpu.barrier
      %new = memref.alloc() : !tile
      %a = memref.load %old[%own] : !tile
      %b = memref.load %old[%next] : !tile
      %sum = arith.addi %a, %b : i32
      memref.store %sum, %new[%own] : !tile
      scf.yield %new : !tile
    }
    %end = memref.load %last[%own] : !tile
    memref.store %end, %x[%own] : memref<4xi32>
    gpu.return
  }
}
