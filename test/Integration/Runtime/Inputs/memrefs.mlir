!view = memref<?x?xf32, strided<[?, ?], offset: ?>>
gpu.module @memrefs {
  gpu.func @copy(%from: !view, %to: memref<?x?xf32>) kernel {
    %row = gpu.block_id x
    %column = gpu.block_id y
    %value = memref.load %from[%row, %column] : !view
    memref.store %value, %to[%row, %column] : memref<?x?xf32>
    gpu.return
  }

  gpu.func @negate(%x: memref<?xf32>) kernel {
    %i = gpu.block_id x
    %value = memref.load %x[%i] : memref<?xf32>
    %negated = arith.negf %value : f32
    memref.store %negated, %x[%i] : memref<?xf32>
    gpu.return
  }

  gpu.func @fixed(%x: memref<2x3xf32>) kernel {
    gpu.return
  }

  gpu.func @measure(%nibbles: memref<?x?xi4>, %vectors: memref<?xvector<4xf32>>,
                    %halves: memref<?xbf16>, %out: memref<2xindex>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %columns = memref.dim %nibbles, %c1 : memref<?x?xi4>
    %count = memref.dim %vectors, %c0 : memref<?xvector<4xf32>>
    memref.store %columns, %out[%c0] : memref<2xindex>
    memref.store %count, %out[%c1] : memref<2xindex>
    gpu.return
  }
}
