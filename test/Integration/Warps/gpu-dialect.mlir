// RUN: %if opencl %{ spv-compile %s --validate -o %t.spv && %check-kernel %t.spv %s %}
// RUN: %if vulkan %{ spv-compile %s --validate -o %t.spv --target-env=vulkan-CooperativeMatrixKHR-GroupNonUniformClustered \
// RUN:   && %check-kernel %t.spv %s %}
// A default binary has a fallback, which lavapipe needs for these shapes.
// RUN: %if vulkan %{ spv-compile %s --validate -o %t.spv --target-env=vulkan --entry tiles \
// RUN:   && %check-kernel %t.spv %s --prefix DEFAULT %}
// DEFAULT: a, b = np.ones((32, 32), np.float16), np.ones((16, 32), np.float16)
// DEFAULT: *_, y = launch("tiles", a, b, np.zeros((32, 16), np.float32), group_size=64)
// DEFAULT: expect(y, np.full((32, 16), 32.5))
// RUN: spv-compile %s --target-env=vulkan+CooperativeMatrixKHR --entry tiles -S | not grep fallback

// PY: rng = np.random.default_rng(3)
gpu.module @kernels {
  // PY: for count in (8, 32):
  // PY:     x, i = rng.integers(99, size=count, dtype=np.int32), np.arange(count)
  // PY:     _, y = launch("wide", x, np.zeros((count, 3), np.int32), groups=(1, 1), group_size=(8, count // 8))
  // PY:     expect(y[:, 0], [x[lane ^ 16] if count > 16 else -1 for lane in i])
  // PY:     expect(y[:, 1], [x[i // 16 == lane // 16].sum() for lane in i])
  // PY:     expect(y[:, 2], [x[(i % 8 == lane % 8) & (x % 2 == 1)].max() if x[lane] % 2 else 0 for lane in i])
  gpu.func @wide(%x: memref<?xi32>, %y: memref<?x3xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %none = arith.constant -1 : i32
    %half = arith.constant 16 : i32
    %width = arith.constant 32 : i32
    %lane = gpu.lane_id
    %v = memref.load %x[%lane] : memref<?xi32>
    %far, %valid = gpu.shuffle xor %v, %half, %width : i32
    %moved = arith.select %valid, %far, %none : i32
    memref.store %moved, %y[%lane, %c0] : memref<?x3xi32>
    %sum = gpu.subgroup_reduce add %v cluster(size = 16) : (i32) -> i32
    memref.store %sum, %y[%lane, %c1] : memref<?x3xi32>
    %is_odd = arith.trunci %v : i32 to i1
    scf.if %is_odd {
      %max = gpu.subgroup_reduce maxsi %v cluster(size = 4, stride = 8) : (i32) -> i32
      memref.store %max, %y[%lane, %c2] : memref<?x3xi32>
    }
    gpu.return
  }

  // Each of two subgroups adds a product to its own tile.
  // PY: a = rng.integers(-4, 4, (32, 32)).astype(np.float16)
  // PY: b = rng.integers(-4, 4, (16, 32)).astype(np.float16)
  // PY: c = rng.integers(-9, 9, (32, 16)).astype(np.float32)
  // PY: *_, y = launch("tiles", a, b, c, group_size=64)
  // PY: expect(y, c + abs(a).astype(np.float32) @ b.T.astype(np.float32) + 0.5)
  gpu.func @tiles(%a: memref<32x32xf16>, %b: memref<16x4xvector<8xf16>>, %c: memref<32x16xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %half = arith.constant 0.5 : f32
    %id = gpu.subgroup_id : index
    %row = arith.muli %id, %c16 : index
    %start = gpu.subgroup_mma_load_matrix %c[%row, %c0] {leadDimension = 16 : index} : memref<32x16xf32> -> !gpu.mma_matrix<16x16xf32, "COp">
    %sum = scf.for %step = %c0 to %c2 step %c1 iter_args(%old = %start) -> !gpu.mma_matrix<16x16xf32, "COp"> {
      %k = arith.muli %step, %c16 : index
      %vector = arith.muli %step, %c2 : index
      %signed = gpu.subgroup_mma_load_matrix %a[%row, %k] {leadDimension = 32 : index} : memref<32x32xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
      %lhs = scf.for %i = %c0 to %c8 step %c1 iter_args(%share = %signed) -> !gpu.mma_matrix<16x16xf16, "AOp"> {
        %element = gpu.subgroup_mma_extract_thread_local %share[%i] : !gpu.mma_matrix<16x16xf16, "AOp"> -> f16
        %size = math.absf %element : f16
        %changed = gpu.subgroup_mma_insert_thread_local %size, %share[%i] : f16, !gpu.mma_matrix<16x16xf16, "AOp"> -> !gpu.mma_matrix<16x16xf16, "AOp">
        scf.yield %changed : !gpu.mma_matrix<16x16xf16, "AOp">
      }
      %rhs = gpu.subgroup_mma_load_matrix %b[%c0, %vector] {leadDimension = 4 : index, transpose} : memref<16x4xvector<8xf16>> -> !gpu.mma_matrix<16x16xf16, "BOp">
      %new = gpu.subgroup_mma_compute %lhs, %rhs, %old : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf32, "COp">
      scf.yield %new : !gpu.mma_matrix<16x16xf32, "COp">
    }
    %bias = gpu.subgroup_mma_constant_matrix %half : !gpu.mma_matrix<16x16xf32, "COp">
    %result = gpu.subgroup_mma_elementwise addf %sum, %bias : (!gpu.mma_matrix<16x16xf32, "COp">, !gpu.mma_matrix<16x16xf32, "COp">) -> !gpu.mma_matrix<16x16xf32, "COp">
    gpu.subgroup_mma_store_matrix %result, %c[%row, %c0] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf32, "COp">, memref<32x16xf32>
    gpu.return
  }

  // No side of these matrices is a multiple of the lanes along it.
  // PY: a, b = rng.integers(-128, 128, (9, 5), np.int8), rng.integers(-128, 128, (5, 6), np.int8)
  // PY: *_, y = launch("ragged", a, b, np.ones((12, 8), np.int32))
  // PY: expect(y, 1 + np.pad(a.astype(int) @ b.astype(int), ((0, 3), (0, 2))))
  gpu.func @ragged(%a: memref<9x5xi8>, %b: memref<5x6xi8>, %c: memref<12x8xi32>) kernel
      attributes {known_block_size = array<i32: 1, 32, 1>} {
    %c0 = arith.constant 0 : index
    %lhs = gpu.subgroup_mma_load_matrix %a[%c0, %c0] {leadDimension = 5 : index} : memref<9x5xi8> -> !gpu.mma_matrix<9x5xsi8, "AOp">
    %rhs = gpu.subgroup_mma_load_matrix %b[%c0, %c0] {leadDimension = 6 : index} : memref<5x6xi8> -> !gpu.mma_matrix<5x6xsi8, "BOp">
    %old = gpu.subgroup_mma_load_matrix %c[%c0, %c0] {leadDimension = 8 : index} : memref<12x8xi32> -> !gpu.mma_matrix<9x6xi32, "COp">
    %new = gpu.subgroup_mma_compute %lhs, %rhs, %old : !gpu.mma_matrix<9x5xsi8, "AOp">, !gpu.mma_matrix<5x6xsi8, "BOp"> -> !gpu.mma_matrix<9x6xi32, "COp">
    gpu.subgroup_mma_store_matrix %new, %c[%c0, %c0] {leadDimension = 8 : index} : !gpu.mma_matrix<9x6xi32, "COp">, memref<12x8xi32>
    gpu.return
  }
}
