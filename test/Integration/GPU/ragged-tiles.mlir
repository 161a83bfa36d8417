// RUN: %if opencl %{ %compile=opencl && %run %}
// RUN: %if vulkan %{ %compile=vulkan && %run %}

!tile = memref<?x?xf32, strided<[7, 1], offset: ?>>

// Each group reverses the elements of a tile of up to 4 x 3, through a
// temporary whose rows must be as long as the tile's.
// PY: x = np.arange(70, dtype=np.float32).reshape(10, 7)
// PY: wanted = x.copy()
// PY: for i in range(0, 10, 4):
// PY:     for j in range(0, 7, 3):
// PY:         wanted[i:i + 4, j:j + 3] = x[i:i + 4, j:j + 3][::-1, ::-1]
// PY: [got] = launch("reverse", x, groups=(3, 3), group_size=1)
// PY: expect(got, wanted)
gpu.module @m {
  gpu.func @reverse(%x: memref<10x7xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %bx = gpu.block_id x
    %by = gpu.block_id y
    %i = affine.apply affine_map<(b) -> (4 * b)>(%bx)
    %j = affine.apply affine_map<(b) -> (3 * b)>(%by)
    %rows = affine.min affine_map<(i) -> (10 - i, 4)>(%i)
    %end = affine.min affine_map<(b) -> (3 * b + 3, 7)>(%by)
    %columns = affine.apply affine_map<(end, j) -> (end - j)>(%end, %j)
    %tile = memref.subview %x[%i, %j] [%rows, %columns] [1, 1] : memref<10x7xf32> to !tile
    %m = memref.dim %tile, %c0 : !tile
    %n = memref.dim %tile, %c1 : !tile
    %copy = memref.alloc(%m, %n) : memref<?x?xf32>
    memref.copy %tile, %copy : !tile to memref<?x?xf32>
    %flat = memref.collapse_shape %copy [[0, 1]] : memref<?x?xf32> into memref<?xf32>
    %count = memref.dim %flat, %c0 : memref<?xf32>
    scf.for %k = %c0 to %count step %c1 {
      %from = affine.apply affine_map<(k, count) -> (count - 1 - k)>(%k, %count)
      %v = memref.load %flat[%from] : memref<?xf32>
      %row = arith.divui %k, %n : index
      %column = arith.remui %k, %n : index
      memref.store %v, %tile[%row, %column] : !tile
    }
    memref.dealloc %copy : memref<?x?xf32>
    gpu.return
  }
}
