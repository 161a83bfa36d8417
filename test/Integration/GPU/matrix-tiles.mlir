// Matrices are read from tiles that were written eight halves at a time. A tile
// is an array of 16-byte units only if a matrix is known to start at one.
// REQUIRES: vulkan
// RUN: %compile=vulkan && %run
// RUN: spirv-dis %t.spv | FileCheck %s
// CHECK-DAG: OpTypeArray %v4uint %uint_16
// CHECK-DAG: OpTypeArray %v2uint %uint_32
// CHECK-DAG: OpTypeArray %uint %uint_64

!tile = memref<128xf16, #gpu.address_space<workgroup>>
!matrix = !gpu.mma_matrix<8x8xf16, "COp">

gpu.module @kernels {
  gpu.func @read(%in: memref<128xf16>, %out: memref<3x8x8xf16>, %four: index)
      workgroup(%a: !tile, %b: !tile, %c: !tile) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c8 = arith.constant 8 : index
    %thread = gpu.thread_id x
    %at = affine.apply affine_map<(t) -> (t mod 16 * 8)>(%thread)
    %eight = vector.load %in[%at] : memref<128xf16>, vector<8xf16>
    vector.store %eight, %a[%at] : !tile, vector<8xf16>
    vector.store %eight, %b[%at] : !tile, vector<8xf16>
    vector.store %eight, %c[%at] : !tile, vector<8xf16>
    gpu.barrier
    %quads = affine.apply affine_map<(n) -> (n * 4)>(%four)
    %pairs = affine.apply affine_map<(n) -> (n * 2)>(%four)
    %x = gpu.subgroup_mma_load_matrix %a[%c8] {leadDimension = 16 : index} : !tile -> !matrix
    %y = gpu.subgroup_mma_load_matrix %b[%quads] {leadDimension = 8 : index} : !tile -> !matrix
    %z = gpu.subgroup_mma_load_matrix %c[%pairs] {leadDimension = 16 : index} : !tile -> !matrix
    gpu.subgroup_mma_store_matrix %x, %out[%c0, %c0, %c0] {leadDimension = 8 : index} : !matrix, memref<3x8x8xf16>
    gpu.subgroup_mma_store_matrix %y, %out[%c1, %c0, %c0] {leadDimension = 8 : index} : !matrix, memref<3x8x8xf16>
    gpu.subgroup_mma_store_matrix %z, %out[%c2, %c0, %c0] {leadDimension = 8 : index} : !matrix, memref<3x8x8xf16>
    gpu.return
  }
}
// PY: _, got = launch("read", np.arange(128, dtype="f2"), np.zeros((3, 8, 8), "f2"), np.int64(4))
// PY: rows, columns = np.indices((8, 8))
// PY: expect(got, [at + step * rows + columns for at, step in [(8, 16), (16, 8), (8, 16)]])
