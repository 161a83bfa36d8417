// REQUIRES: vulkan
// RUN: %compile=vulkan+matrix8x8x8 && %run
// RUN: spv-compile %s --target-env=opencl+Float16 -o %t.spv

// The shapes and the subgroup size are lavapipe's. PoCL has no such matrices.
// PY: rng = np.random.default_rng(7)
!a = !gpu.mma_matrix<8x8xf16, "AOp">
!b = !gpu.mma_matrix<8x8xf16, "BOp">
!half = !gpu.mma_matrix<8x8xf16, "COp">
!whole = !gpu.mma_matrix<8x8xi32, "COp">
!c = !gpu.mma_matrix<8x8xf32, "COp">

gpu.module @matrices {
  func.func private @relu(%x: !c) -> !c {
    %zero = arith.constant 0.0 : f32
    %zeros = gpu.subgroup_mma_constant_matrix %zero : !c
    %y = gpu.subgroup_mma_elementwise maxf %x, %zeros : (!c, !c) -> !c
    return %y : !c
  }

  // A comes through workgroup memory, and B is transposed.
  // PY: a, b, bias = rng.integers(-4, 4, (3, 8, 16)).astype(np.float16)
  // PY: for flag in (True, False):
  // PY:     *_, y = launch("layer", a, b, bias, np.bool_(flag), np.zeros((8, 8), np.float32))
  // PY:     linear = (a[:, 8:] @ b[:, :8].T).astype(np.float32) - bias[:, :8] ** 2
  // PY:     expect(y + 0.0, (np.maximum(linear, 0) if flag else linear).T + 0.0)
  gpu.func @layer(%as: memref<8x16xf16>, %bs: memref<8x16xf16>, %biases: memref<8x16xf16>, %clips: i1, %y: memref<8x8xf32>)
      workgroup(%tile: memref<8x8xf16, #gpu.address_space<workgroup>>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %i = gpu.thread_id x
    %row = vector.load %as[%i, %c8] : memref<8x16xf16>, vector<8xf16>
    vector.store %row, %tile[%i, %c0] : memref<8x8xf16, #gpu.address_space<workgroup>>, vector<8xf16>
    gpu.barrier
    %a = gpu.subgroup_mma_load_matrix %tile[%c0, %c0] {leadDimension = 8 : index} : memref<8x8xf16, #gpu.address_space<workgroup>> -> !a
    %b = gpu.subgroup_mma_load_matrix %bs[%c0, %c0] {leadDimension = 16 : index, transpose} : memref<8x16xf16> -> !b
    %bias = gpu.subgroup_mma_load_matrix %biases[%c0, %c0] {leadDimension = 16 : index} : memref<8x16xf16> -> !half
    %square = gpu.subgroup_mma_elementwise mulf %bias, %bias : (!half, !half) -> !half
    %wide = gpu.subgroup_mma_elementwise extf %square : (!half) -> !c
    %start = gpu.subgroup_mma_elementwise negatef %wide : (!c) -> !c
    %sum = gpu.subgroup_mma_compute %a, %b, %start {b_transpose} : !a, !b -> !c
    %clipped = func.call @relu(%sum) : (!c) -> !c
    %result = arith.select %clips, %clipped, %sum : !c
    gpu.subgroup_mma_store_matrix %result, %y[%c0, %c0] {leadDimension = 8 : index, transpose} : !c, memref<8x8xf32>
    gpu.return
  }

  // PY: a, b = rng.integers(-128, 128, (2, 8, 8)).astype(np.int8)
  // PY: *_, y = launch("bytes", a, b, np.ones((8, 8), np.int32))
  // PY: expect(y, a.astype(int) @ b.astype(int) + 1)
  gpu.func @bytes(%as: memref<8x8xi8>, %bs: memref<8x8xi8>, %y: memref<8x8xi32>) kernel
      attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %a = gpu.subgroup_mma_load_matrix %as[%c0, %c0] {leadDimension = 8 : index} : memref<8x8xi8> -> !gpu.mma_matrix<8x8xsi8, "AOp">
    %b = gpu.subgroup_mma_load_matrix %bs[%c0, %c0] {leadDimension = 8 : index} : memref<8x8xi8> -> !gpu.mma_matrix<8x8xsi8, "BOp">
    %c = gpu.subgroup_mma_load_matrix %y[%c0, %c0] {leadDimension = 8 : index} : memref<8x8xi32> -> !gpu.mma_matrix<8x8xi32, "COp">
    %sum = gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<8x8xsi8, "AOp">, !gpu.mma_matrix<8x8xsi8, "BOp"> -> !gpu.mma_matrix<8x8xi32, "COp">
    gpu.subgroup_mma_store_matrix %sum, %y[%c0, %c0] {leadDimension = 8 : index} : !gpu.mma_matrix<8x8xi32, "COp">, memref<8x8xi32>
    gpu.return
  }

  // PY: a, b = x = rng.uniform(1, 2, (2, 8, 8)).astype(np.float32)
  // PY: expect(launch("floats", x)[0][0], np.minimum((a + b) / b, b) - a, atol=1e-6)
  gpu.func @floats(%x: memref<16x8xf32>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %a = gpu.subgroup_mma_load_matrix %x[%c0, %c0] {leadDimension = 8 : index} : memref<16x8xf32> -> !c
    %b = gpu.subgroup_mma_load_matrix %x[%c8, %c0] {leadDimension = 8 : index} : memref<16x8xf32> -> !c
    %0 = gpu.subgroup_mma_elementwise addf %a, %b : (!c, !c) -> !c
    %1 = gpu.subgroup_mma_elementwise divf %0, %b : (!c, !c) -> !c
    %2 = gpu.subgroup_mma_elementwise minf %1, %b : (!c, !c) -> !c
    %3 = gpu.subgroup_mma_elementwise subf %2, %a : (!c, !c) -> !c
    gpu.subgroup_mma_store_matrix %3, %x[%c0, %c0] {leadDimension = 8 : index} : !c, memref<16x8xf32>
    gpu.return
  }

  // PY: a, b = x = rng.integers(2, 99, (2, 8, 8), np.int32)
  // PY: expect(launch("integers", x)[0][0], ((-(a * a // b)).view(np.uint32) // a + b - a).astype(np.int32))
  gpu.func @integers(%x: memref<16x8xi32>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %a = gpu.subgroup_mma_load_matrix %x[%c0, %c0] {leadDimension = 8 : index} : memref<16x8xi32> -> !whole
    %b = gpu.subgroup_mma_load_matrix %x[%c8, %c0] {leadDimension = 8 : index} : memref<16x8xi32> -> !whole
    %0 = gpu.subgroup_mma_elementwise muli %a, %a : (!whole, !whole) -> !whole
    %1 = gpu.subgroup_mma_elementwise negates %0 : (!whole) -> !whole
    %2 = gpu.subgroup_mma_elementwise divs %1, %b : (!whole, !whole) -> !whole
    %3 = gpu.subgroup_mma_elementwise divu %2, %a : (!whole, !whole) -> !whole
    %4 = gpu.subgroup_mma_elementwise addi %3, %b : (!whole, !whole) -> !whole
    %5 = gpu.subgroup_mma_elementwise subi %4, %a : (!whole, !whole) -> !whole
    gpu.subgroup_mma_store_matrix %5, %x[%c0, %c0] {leadDimension = 8 : index} : !whole, memref<16x8xi32>
    gpu.return
  }

  // The stride counts the memref's elements, here vectors.
  // PY: x = rng.standard_normal((8, 8), np.float32)
  // PY: expect(launch("shares", x)[0], np.abs(x))
  gpu.func @shares(%x: memref<8x2xvector<4xf32>>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %loaded = gpu.subgroup_mma_load_matrix %x[%c0, %c0] {leadDimension = 2 : index} : memref<8x2xvector<4xf32>> -> !c
    %result = scf.for %i = %c0 to %c8 step %c1 iter_args(%m = %loaded) -> !c {
      %v = gpu.subgroup_mma_extract_thread_local %m[%i] : !c -> f32
      %size = math.absf %v : f32
      %next = gpu.subgroup_mma_insert_thread_local %size, %m[%i] : f32, !c -> !c
      scf.yield %next : !c
    }
    gpu.subgroup_mma_store_matrix %result, %x[%c0, %c0] {leadDimension = 2 : index} : !c, memref<8x2xvector<4xf32>>
    gpu.return
  }
}
