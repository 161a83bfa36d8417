// RUN: %if opencl %{ %compile=opencl && %run %}
// RUN: %if vulkan %{ %compile=vulkan && %run %}

gpu.module @vectors {
  // Out of bounds in both dimensions, transposed, and written under a mask.
  // PY: x = np.arange(15, dtype=np.float32).reshape(3, 5)
  // PY: _, y = launch("transfers", x, np.zeros((6, 4), np.float32))
  // PY: tile = np.pad(x, 4, constant_values=-1)[5:9, 6:12].T
  // PY: expect(y, np.pad(tile[:5, :3], ((0, 1), (0, 1))))
  gpu.func @transfers(%x: memref<?x?xf32>, %y: memref<6x4xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %pad = arith.constant -1.0 : f32
    %rows = memref.dim %x, %c0 : memref<?x?xf32>
    %columns = memref.dim %x, %c1 : memref<?x?xf32>
    %v = vector.transfer_read %x[%c1, %c2], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<?x?xf32>, vector<6x4xf32>
    %mask = vector.create_mask %columns, %rows : vector<6x4xi1>
    vector.mask %mask { vector.transfer_write %v, %y[%c0, %c0] : vector<6x4xf32>, memref<6x4xf32> } : vector<6x4xi1>
    gpu.return
  }

  // PY: x = np.arange(24, dtype=np.int32).reshape(2, 3, 4)
  // PY: _, a, b, c = launch("shapes", x, np.zeros((4, 6), np.int32), np.zeros(3, np.int32), np.zeros((2, 3, 4), np.int32))
  // PY: expect(a, x.transpose(2, 0, 1).reshape(4, 6))
  // PY: expect(b, x.sum((0, 2)) + [1, 2, 3])
  // PY: expect(c, x.cumsum(2) + x[1, :, 2][None, :, None])
  gpu.func @shapes(%x: memref<2x3x4xi32>, %a: memref<4x6xi32>, %b: memref<3xi32>, %c: memref<2x3x4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %pad = ub.poison : i32
    %start = arith.constant dense<[1, 2, 3]> : vector<3xi32>
    %none = arith.constant dense<0> : vector<2x3xi32>
    %v = vector.load %x[%c0, %c0, %c0] : memref<2x3x4xi32>, vector<2x3x4xi32>
    %t = vector.transpose %v, [2, 0, 1] : vector<2x3x4xi32> to vector<4x2x3xi32>
    %flat = vector.shape_cast %t : vector<4x2x3xi32> to vector<4x6xi32>
    vector.store %flat, %a[%c0, %c0] : memref<4x6xi32>, vector<4x6xi32>
    %sums = vector.multi_reduction <add>, %v, %start [0, 2] : vector<2x3x4xi32> to vector<3xi32>
    vector.store %sums, %b[%c0] : memref<3xi32>, vector<3xi32>
    %scan:2 = vector.scan <add>, %v, %none {inclusive = true, reduction_dim = 2} : vector<2x3x4xi32>, vector<2x3xi32>
    %column = vector.transfer_read %x[%c1, %c0, %c2], %pad {in_bounds = [true, true, true], permutation_map = affine_map<(i, j, k) -> (0, j, 0)>} : memref<2x3x4xi32>, vector<2x3x4xi32>
    %both = arith.addi %scan#0, %column : vector<2x3x4xi32>
    vector.store %both, %c[%c0, %c0, %c0] : memref<2x3x4xi32>, vector<2x3x4xi32>
    gpu.return
  }

  // PY: x = np.arange(10, 20, dtype=np.int32)
  // PY: at = np.array([[7, -1, 2], [0, 5, -1]], np.int32)
  // PY: *_, y, z = launch("indirect", x, at, np.zeros(8, np.int32), np.zeros(6, np.int32))
  // PY: expect(y, [11, 0, 13, 0, 0, 16, 0, 18])
  // PY: expect(z, [18, 13, 11, 16, 0, 0])
  gpu.func @indirect(%x: memref<10xi32>, %places: memref<2x3xi32>, %y: memref<8xi32>, %z: memref<6xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zeros = arith.constant dense<0> : vector<2x3xi32>
    %at = vector.load %places[%c0, %c0] : memref<2x3xi32>, vector<2x3xi32>
    %mask = arith.cmpi sge, %at, %zeros : vector<2x3xi32>
    %v = vector.gather %x[%c1][%at], %mask, %zeros : memref<10xi32>, vector<2x3xi32>, vector<2x3xi1>, vector<2x3xi32> into vector<2x3xi32>
    vector.scatter %y[%c0][%at], %mask, %v : memref<8xi32>, vector<2x3xi32>, vector<2x3xi1>, vector<2x3xi32>
    %row = vector.shape_cast %v : vector<2x3xi32> to vector<6xi32>
    %on = vector.shape_cast %mask : vector<2x3xi1> to vector<6xi1>
    vector.compressstore %z[%c0], %on, %row : memref<6xi32>, vector<6xi1>, vector<6xi32>
    gpu.return
  }

  // An i1 takes a byte, also in a vector.
  // PY: keep = np.array([1, 0, 0, 1, 1, 1, 1, 1], bool)
  // PY: x = np.arange(1, 9, dtype=np.float32)
  // PY: flipped, _, y = launch("masks", keep, x, np.zeros(8, np.float32), group_size=2)
  // PY: expect(flipped, ~keep)
  // PY: expect(y, x * keep)
  gpu.func @masks(%keep: memref<8xi1>, %x: memref<8xf32>, %y: memref<8xf32>) kernel {
    %zeros = arith.constant dense<0.0> : vector<4xf32>
    %all = arith.constant dense<true> : vector<4xi1>
    %t = gpu.thread_id x
    %i = affine.apply affine_map<()[t] -> (t * 4)>()[%t]
    %mask = vector.load %keep[%i] : memref<8xi1>, vector<4xi1>
    %v = vector.maskedload %x[%i], %mask, %zeros : memref<8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.maskedstore %y[%i], %mask, %v : memref<8xf32>, vector<4xi1>, vector<4xf32>
    %flipped = arith.xori %mask, %all : vector<4xi1>
    vector.store %flipped, %keep[%i] : memref<8xi1>, vector<4xi1>
    gpu.return
  }

  // PY: rng = np.random.default_rng(1)
  // PY: a, b = rng.integers(-8, 8, (2, 4, 4)).astype(np.float16)
  // PY: *_, c = launch("contractions", a, b, np.ones((3, 4, 4), np.float32), np.int32(3))
  // PY: expect(c, [a @ b + 1, np.maximum((a[:, None] * b).max(2), 1), a[:, :3] @ b[:, :3].T + 1])
  gpu.func @contractions(%as: memref<4x4xf16>, %bs: memref<4x4xf16>, %c: memref<3xvector<4x4xf32>>, %depth: i32) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %a = vector.load %as[%c0, %c0] : memref<4x4xf16>, vector<4x4xf16>
    %b = vector.load %bs[%c0, %c0] : memref<4x4xf16>, vector<4x4xf16>
    %ones = memref.load %c[%c0] : memref<3xvector<4x4xf32>>
    %product = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
        iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %ones : vector<4x4xf16>, vector<4x4xf16> into vector<4x4xf32>
    %largest = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>],
        iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<maximumf>} %a, %b, %ones : vector<4x4xf16>, vector<4x4xf16> into vector<4x4xf32>
    %k = arith.index_cast %depth : i32 to index
    %mask = vector.create_mask %c4, %c4, %k : vector<4x4x4xi1>
    %masked = vector.mask %mask {
      vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>],
        iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %ones : vector<4x4xf16>, vector<4x4xf16> into vector<4x4xf32>
    } : vector<4x4x4xi1> -> vector<4x4xf32>
    memref.store %product, %c[%c0] : memref<3xvector<4x4xf32>>
    memref.store %largest, %c[%c1] : memref<3xvector<4x4xf32>>
    memref.store %masked, %c[%c2] : memref<3xvector<4x4xf32>>
    gpu.return
  }

  // A stride of 2, no dimensions, and a column.
  // PY: x = np.arange(1, 7, dtype=np.float32)
  // PY: *_, y = launch("strides", x, np.float32([10]), np.zeros((4, 2), np.float32))
  // PY: expect(y.T, [[0] * 4, [10, 30, 50, -10]])
  gpu.func @strides(%x: memref<3xf32, strided<[2]>>, %factor: memref<f32>, %y: memref<4x2xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %pad = arith.constant -1.0 : f32
    %v = vector.transfer_read %x[%c0], %pad : memref<3xf32, strided<[2]>>, vector<4xf32>
    %one = vector.transfer_read %factor[], %pad : memref<f32>, vector<f32>
    %four = vector.broadcast %one : vector<f32> to vector<4xf32>
    %product = arith.mulf %v, %four : vector<4xf32>
    vector.transfer_write %product, %y[%c0, %c1] {permutation_map = affine_map<(i, j) -> (i)>} : vector<4xf32>, memref<4x2xf32>
    gpu.return
  }

  // Rows and lanes that are chosen at run time.
  // PY: x = np.arange(12, dtype=np.float32).reshape(3, 4)
  // PY: _, y = launch("positions", x, np.zeros((3, 2), np.float32), group_size=3)
  // PY: expect(y, [[x[i, i], x[i, :i + 1].sum()] for i in range(3)])
  gpu.func @positions(%x: memref<3x4xf32>, %y: memref<3x2xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %i = gpu.thread_id x
    %count = arith.addi %i, %c1 : index
    %v = vector.load %x[%c0, %c0] : memref<3x4xf32>, vector<3x4xf32>
    %row = vector.extract %v[%i] : vector<4xf32> from vector<3x4xf32>
    %w = vector.insert %row, %v[%c0] : vector<4xf32> into vector<3x4xf32>
    %u = vector.insert %row, %w[%i] : vector<4xf32> into vector<3x4xf32>
    %diagonal = vector.extract %u[%i, %i] : f32 from vector<3x4xf32>
    %mask = vector.create_mask %count : vector<4xi1>
    %sum = vector.mask %mask { vector.reduction <add>, %row : vector<4xf32> into f32 } : vector<4xi1> -> f32
    %pair = vector.from_elements %diagonal, %sum : vector<2xf32>
    vector.store %pair, %y[%i, %c0] : memref<3x2xf32>, vector<2xf32>
    gpu.return
  }
}
