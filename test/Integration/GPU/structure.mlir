// RUN: %if opencl %{ %compile=opencl && %run %}
// RUN: %if vulkan %{ %compile=vulkan && %run %}

!shared = memref<8xi32, #gpu.address_space<workgroup>>
!tail = memref<4xi32, strided<[1], offset: ?>>

gpu.module @kernels {
  // PY: x = np.arange(12, dtype=np.int32).reshape(3, 4)
  // PY: _, y = launch("affine", x, np.zeros(4, np.int32))
  // PY: expect(y, np.triu(x).sum(0) + x.sum())
  gpu.func @affine(%x: memref<3x4xi32>, %y: memref<4xi32>) kernel {
    %zero = arith.constant 0 : i32
    %top = affine.parallel (%i, %j) = (0, 0) to (3, 4) reduce ("addi") -> i32 {
      affine.prefetch %x[%i, %j], read, locality<3>, data : memref<3x4xi32>
      %v = affine.load %x[%i, %j] : memref<3x4xi32>
      affine.yield %v : i32
    }
    affine.for %j = 0 to 4 {
      %sum = affine.for %i = 0 to 3 iter_args(%before = %top) -> i32 {
        %term = affine.if affine_set<(i, j) : (j - i >= 0)>(%i, %j) -> i32 {
          %v = affine.load %x[%i, %j] : memref<3x4xi32>
          affine.yield %v : i32
        } else {
          affine.yield %zero : i32
        }
        %after = arith.addi %before, %term : i32
        affine.yield %after : i32
      }
      affine.store %sum, %y[%j] : memref<4xi32>
    }
    gpu.return
  }

  // PY: y, = launch("branches", np.int32([1, 6, 27, 3]), groups=4)
  // PY: expect(y, [100, 4, 111, 7])
  gpu.func @branches(%x: memref<4xi32>) kernel {
    %k0 = arith.constant 0 : i32
    %k1 = arith.constant 1 : i32
    %k3 = arith.constant 3 : i32
    %i = gpu.block_id x
    %start = memref.load %x[%i] : memref<4xi32>
    %collatz:2 = scf.while (%n = %start, %steps = %k0) : (i32, i32) -> (i32, i32) {
      %more = arith.cmpi ne, %n, %k1 : i32
      scf.condition(%more) %n, %steps : i32, i32
    } do {
    ^bb0(%n: i32, %steps: i32):
      %odd = arith.trunci %n : i32 to i1
      %half = arith.shrui %n, %k1 : i32
      %triple = arith.muli %n, %k3 : i32
      %grown = arith.addi %triple, %k1 : i32
      %next = arith.select %odd, %grown, %half : i32
      %count = arith.addi %steps, %k1 : i32
      scf.yield %next, %count : i32, i32
    }
    %total = arith.addi %collatz#1, %k0 : i32
    cf.switch %total : i32, [default: ^done(%total : i32), 0: ^none, 8: ^grid, -1: ^never]
  ^none:
    %hundred = arith.constant 100 : i32
    cf.br ^done(%hundred : i32)
  ^grid:
    %groups = gpu.grid_dim x
    %word = arith.index_cast %groups : index to i32
    cf.br ^done(%word : i32)
  ^never:
    ub.unreachable
  ^done(%result: i32):
    memref.store %result, %x[%i] : memref<4xi32>
    gpu.return
  }

  // PY: a, b = launch("switched", np.int32([1, 2]), np.int32([3, 4]), groups=2)
  // PY: expect([a, b], [[0, 2], [3, 0]])
  gpu.func @switched(%a: memref<2xi32>, %b: memref<2xi32>) kernel {
    %zero = arith.constant 0 : i32
    %i = gpu.block_id x
    %word = arith.index_cast %i : index to i32
    cf.switch %word : i32, [default: ^clear(%b : memref<2xi32>), 0: ^clear(%a : memref<2xi32>), 7: ^end]
  ^clear(%chosen: memref<2xi32>):
    memref.store %zero, %chosen[%i] : memref<2xi32>
    cf.br ^end
  ^end:
    gpu.return
  }

  // PY: x = np.arange(16, dtype=np.int32)
  // PY: _, y = launch("hints", x, np.zeros(7, np.int32), "index=8")
  // PY: expect(y, [8, 9, 10, 11, 8 + 1, 9, 0])
  gpu.func @hints(%xs: memref<16xi32>, %ys: memref<7xi32>, %at: index) workgroup(%shared: !shared) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %x, %y = memref.distinct_objects %xs, %ys : memref<16xi32>, memref<7xi32>
    %part = memref.subview %x[%at] [4] [1] : memref<16xi32> to !tail
    %aligned = memref.assume_alignment %part, 32 : !tail
    memref.prefetch %aligned[%c0], read, locality<1>, data : !tail
    %v = vector.load %aligned[%c0] : !tail, vector<4xi32>
    vector.store %v, %y[%c0] : memref<7xi32>, vector<4xi32>
    %base, %offset, %size, %stride = memref.extract_strided_metadata %aligned : !tail -> memref<i32>, index, index, index
    %rank = memref.rank %aligned : !tail
    %sum = arith.addi %offset, %rank : index
    %word = arith.index_cast %sum : index to i32
    %anywhere = memref.memory_space_cast %shared : !shared to memref<8xi32>
    %second = memref.alloca_scope -> i32 {
      %copy = memref.alloca() : memref<4xi32>
      %whole = vector.type_cast %copy : memref<4xi32> to memref<vector<4xi32>>
      memref.store %v, %whole[] : memref<vector<4xi32>>
      %lane = memref.load %copy[%c1] : memref<4xi32>
      memref.store %lane, %anywhere[%c1] : memref<8xi32>
      %again = memref.load %shared[%c1] : !shared
      memref.alloca_scope.return %again : i32
    }
    %address = memref.extract_aligned_pointer_as_index %x : memref<16xi32> -> index
    %c15 = arith.constant 15 : index
    %low = arith.andi %address, %c15 : index
    %bits = arith.index_cast %low : index to i32
    %rest = vector.from_elements %word, %second, %bits : vector<3xi32>
    vector.store %rest, %y[%c4] : memref<7xi32>, vector<3xi32>
    gpu.return
  }

  // PY: x = np.arange(1, 9, dtype=np.int32)
  // PY: _, y = launch("lanes", x, np.zeros((8, 8), np.int32))
  // PY: a, b = x[:4], x[4:]
  // PY: expect(y[0], np.stack([a, b], 1).ravel())
  // PY: expect(y[1], [*x[1::2], *x[::2]])
  // PY: expect(y[2], (np.outer(a[:2], b) + x.reshape(2, 4)).ravel())
  // PY: expect(y[3], [1, 2, 3, 4, 5, 2, 3, 8])
  // PY: expect(y[4], x.view(np.int16).reshape(2, 8)[:, ::-1].copy().view(np.int32).ravel())
  // PY: expect(y[5], [0, 1, 2, 3, 5, 6, 7, 8])
  // PY: expect(y[6], [1, 1, 2, 3, 3, 5, 4, 7])
  // PY: expect(y[7], x * x + x)
  gpu.func @lanes(%x: memref<8xi32>, %y: memref<8xvector<8xi32>>) kernel {
    %c0 = arith.constant 0 : index
    %all = vector.load %x[%c0] : memref<8xi32>, vector<8xi32>
    %a = vector.extract_strided_slice %all {offsets = [0], sizes = [4], strides = [1]} : vector<8xi32> to vector<4xi32>
    %b = vector.shuffle %all, %all [4, 5, 14, 15] : vector<8xi32>, vector<8xi32>
    %0 = vector.interleave %a, %b : vector<4xi32> -> vector<8xi32>
    affine.store %0, %y[0] : memref<8xvector<8xi32>>
    %even, %odd = vector.deinterleave %all : vector<8xi32> -> vector<4xi32>
    %1 = vector.shuffle %odd, %even [0, 1, 2, 3, 4, 5, 6, 7] : vector<4xi32>, vector<4xi32>
    affine.store %1, %y[1] : memref<8xvector<8xi32>>
    %rows = vector.shape_cast %all : vector<8xi32> to vector<2x4xi32>
    %pair = vector.shuffle %a, %a [0, 1] : vector<4xi32>, vector<4xi32>
    %outer = vector.outerproduct %pair, %b, %rows : vector<2xi32>, vector<4xi32>
    %2 = vector.shape_cast %outer : vector<2x4xi32> to vector<8xi32>
    affine.store %2, %y[2] : memref<8xvector<8xi32>>
    %slice = vector.extract_strided_slice %rows {offsets = [0, 1], sizes = [1, 2], strides = [1, 1]} : vector<2x4xi32> to vector<1x2xi32>
    %patched = vector.insert_strided_slice %slice, %rows {offsets = [1, 1], strides = [1, 1]} : vector<1x2xi32> into vector<2x4xi32>
    %3 = vector.shape_cast %patched : vector<2x4xi32> to vector<8xi32>
    affine.store %3, %y[3] : memref<8xvector<8xi32>>
    %halves = vector.bitcast %rows : vector<2x4xi32> to vector<2x8xi16>
    %flat = vector.shape_cast %halves : vector<2x8xi16> to vector<16xi16>
    %turned = vector.shuffle %flat, %flat [7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8] : vector<16xi16>, vector<16xi16>
    %4 = vector.bitcast %turned : vector<16xi16> to vector<8xi32>
    affine.store %4, %y[4] : memref<8xvector<8xi32>>
    %indices = vector.step : vector<8xindex>
    %steps = arith.index_cast %indices : vector<8xindex> to vector<8xi32>
    %front = vector.constant_mask [4] : vector<8xi1>
    %5 = arith.select %front, %steps, %all : vector<8xi1>, vector<8xi32>
    affine.store %5, %y[5] : memref<8xvector<8xi32>>
    %odds = arith.trunci %all : vector<8xi32> to vector<8xi1>
    %6 = vector.expandload %x[%c0], %odds, %steps : memref<8xi32>, vector<8xi1>, vector<8xi32> into vector<8xi32>
    affine.store %6, %y[6] : memref<8xvector<8xi32>>
    %floats = arith.sitofp %rows : vector<2x4xi32> to vector<2x4xf32>
    %fused = vector.fma %floats, %floats, %floats : vector<2x4xf32>
    %whole = arith.fptosi %fused : vector<2x4xf32> to vector<2x4xi32>
    %7 = vector.shape_cast %whole : vector<2x4xi32> to vector<8xi32>
    affine.store %7, %y[7] : memref<8xvector<8xi32>>
    gpu.return
  }

  // The sizes and strides of packed elements, and of vectors, come from bytes.
  // PY: x = np.arange(12, dtype=np.uint8).reshape(3, 4) * 16
  // PY: *_, y = launch("sizes", x, x.view(np.uint32).ravel(), np.zeros((5, 3, 4), np.float32), np.zeros(8, np.int64))
  // PY: expect(y, [3, 8, 8, 48, 3, 3, 1, x[2, 3] >> 4])
  gpu.func @sizes(%nibbles: memref<?x?xi4, strided<[?, 1]>>, %pairs: memref<?xi2>,
                  %vectors: memref<?x?xvector<4xf32>, strided<[?, ?]>>, %y: memref<8xindex>) kernel {
    %c0 = arith.constant 0 : index
    %n:6 = memref.extract_strided_metadata %nibbles : memref<?x?xi4, strided<[?, 1]>> -> memref<i4>, index, index, index, index, index
    %v:6 = memref.extract_strided_metadata %vectors : memref<?x?xvector<4xf32>, strided<[?, ?]>> -> memref<vector<4xf32>>, index, index, index, index, index
    %count = memref.dim %pairs, %c0 : memref<?xi2>
    %last = affine.load %nibbles[2, 7] : memref<?x?xi4, strided<[?, 1]>>
    %wide = arith.index_castui %last : i4 to index
    %all = vector.from_elements %n#2, %n#3, %n#4, %count, %v#3, %v#4, %v#5, %wide : vector<8xindex>
    vector.store %all, %y[%c0] : memref<8xindex>, vector<8xindex>
    gpu.return
  }

  // PY: x = np.float32([6, -3, 1, 100])
  // PY: *_, y = launch("scaled", x, np.uint8([128]), np.zeros(4, np.float32))
  // PY: expect(y, [3, -1.5, 0.5, 6])
  gpu.func @scaled(%x: memref<vector<4xf32>>, %scales: memref<f8E8M0FNU>, %y: memref<vector<4xf32>>) kernel {
    %v = memref.load %x[] : memref<vector<4xf32>>
    %scale = memref.load %scales[] : memref<f8E8M0FNU>
    %all = vector.broadcast %scale : f8E8M0FNU to vector<4xf8E8M0FNU>
    %small = arith.scaling_truncf %v, %all : vector<4xf32>, vector<4xf8E8M0FNU> to vector<4xf4E2M1FN>
    %back = arith.extf %small : vector<4xf4E2M1FN> to vector<4xf32>
    memref.store %back, %y[] : memref<vector<4xf32>>
    gpu.return
  }
}
