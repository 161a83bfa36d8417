// REQUIRES: vulkan
// RUN: %compile=vulkan && %run
// RUN: %compile=vulkan -O0 && %run
// RUN: %compile=vulkan --buffers=address && %run

// A group must consist of full subgroups. The launch finds that out, unless the
// kernel requires a size.
// RUN: %compile=vulkan
// RUN: %python -c "import numpy; numpy.save('%t.npy', numpy.zeros(128, 'f2'))"
// RUN: not spv-run %t.spv --entry copy --groups 1,1 --group-size 4,2 %t.npy %t.npy i64=0 2>&1 \
// RUN:   | FileCheck %s --check-prefix LAUNCH
// LAUNCH: error: {{.*}}cooperative matrices need a group size whose x is a multiple of the subgroup size
// RUN: sed 's/) kernel {/) kernel attributes {known_block_size = array<i32: 4, 8, 1>} {/' %s > %t.mlir
// RUN: not spv-compile %t.mlir --target-env=vulkan -o %t.none 2>&1 | FileCheck %s --check-prefix REQUIRED
// REQUIRED: error: {{.*}}group size in x must be a multiple of the subgroup size, which is a multiple of 8; it is 4

!matrix = !gpu.mma_matrix<8x8xf16, "COp">

// A misaligned load ends the work-items, so they store nothing.
// PY: x, blank = np.arange(128, dtype="f2"), np.full(128, -1, "f2")
// PY: for start in (0, 8, 1, 4):
// PY:     _, y = launch("copy", x, blank, np.int64(start), group_size=8, fault=start % 8 and "work-item")
// PY:     expect(y[:64], blank[:64] if start % 8 else x[start:start + 64])
gpu.module @kernels {
  gpu.func @copy(%x: memref<128xf16>, %y: memref<128xf16>, %start: index) kernel {
    %c0 = arith.constant 0 : index
    %m = gpu.subgroup_mma_load_matrix %x[%start] {leadDimension = 8 : index} : memref<128xf16> -> !matrix
    gpu.subgroup_mma_store_matrix %m, %y[%c0] {leadDimension = 8 : index} : !matrix, memref<128xf16>
    gpu.return
  }

  // Only the second subgroup may trap, and the first does not wait for it.
  // PY: for start in (8, 3):
  // PY:     _, y = launch("halves", x, blank, np.int64(start), group_size=16, fault=start % 8 and "work-item")
  // PY:     expect(y, [*x[:64], *(blank[:64] if start % 8 else x[start:start + 64])])
  gpu.func @halves(%x: memref<128xf16>, %y: memref<128xf16>, %step: index) kernel {
    %c64 = arith.constant 64 : index
    %id = gpu.subgroup_id : index
    %from = arith.muli %id, %step : index
    %to = arith.muli %id, %c64 : index
    %m = gpu.subgroup_mma_load_matrix %x[%from] {leadDimension = 8 : index} : memref<128xf16> -> !matrix
    gpu.barrier
    gpu.subgroup_mma_store_matrix %m, %y[%to] {leadDimension = 8 : index} : !matrix, memref<128xf16>
    gpu.return
  }
}
