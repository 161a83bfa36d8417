// RUN: %if opencl %{ %compile=opencl && %run %}
// RUN: %if vulkan %{ %compile=vulkan && %run %}
// RUN: %if opencl %{ %compile=opencl1.2 && %run %}
// RUN: %if vulkan %{ %compile=vulkan1.1 && %run %}

gpu.module @workgroups {
  // Groups of sizes that no subgroup divides, and one with more work-items than
  // there are slots in workgroup memory.
  // PY: rng = np.random.default_rng(4)
  // PY: for size in [(1, 1), (7, 3), (37, 19)]:
  // PY:     count = size[0] * size[1]
  // PY:     x = rng.integers(-100, 100, (2, count)).astype(np.int32)
  // PY:     _, y = launch("integers", x, np.zeros((2, count, 5), np.int32), groups=(2, 1), group_size=size)
  // PY:     want = [x.sum(1), x.astype(np.uint8).max(1), np.bitwise_xor.reduce(x, 1),
  // PY:             (x | 1).prod(1, dtype=np.int32), np.abs(x).max(1) * np.where(x.max(1) >= -x.min(1), 1, -1)]
  // PY:     expect(y, np.repeat(np.transpose(want)[:, None], count, 1))
  gpu.func @integers(%x: memref<2x?xi32>, %y: memref<2x?x5xi32>) kernel {
    %one = arith.constant 1 : i32
    %g = gpu.block_id x
    %i = func.call @linear_id() : () -> index
    %v = memref.load %x[%g, %i] : memref<2x?xi32>
    %sum = func.call @sum(%v) : (i32) -> i32
    %byte = arith.trunci %v : i32 to i8
    %largest = gpu.all_reduce maxui %byte {} : (i8) -> i8
    %wide = arith.extui %largest : i8 to i32
    %parity = gpu.all_reduce xor %v uniform {} : (i32) -> i32
    %odd = arith.ori %v, %one : i32
    %product = gpu.all_reduce mul %odd uniform {} : (i32) -> i32
    %farthest = gpu.all_reduce %v uniform {
    ^bb0(%a: i32, %b: i32):
      %p = math.absi %a : i32
      %q = math.absi %b : i32
      %tie = arith.cmpi eq, %p, %q : i32
      cf.cond_br %tie, ^tie, ^other
    ^tie:
      %positive = arith.maxsi %a, %b : i32
      gpu.yield %positive : i32
    ^other:
      %first = arith.cmpi sgt, %p, %q : i32
      %far = arith.select %first, %a, %b : i32
      gpu.yield %far : i32
    } : (i32) -> i32
    %all = vector.from_elements %sum, %wide, %parity, %product, %farthest : vector<5xi32>
    %c0 = arith.constant 0 : index
    vector.store %all, %y[%g, %i, %c0] : memref<2x?x5xi32>, vector<5xi32>
    gpu.return
  }

  // PY: nan = np.nan
  // PY: x = np.float32([[1, -2, 3.5, 0, 8], [1, nan, -4, 2, 0], [0, -0.0, 0, -0.0, 0], [nan] * 5])
  // PY: _, y = launch("floats", x, np.zeros((4, 5, 4), np.float32), groups=4)
  // PY: want = [[10.5, 8, -2, 8], [nan, nan, nan, 2], [0, 0, -0.0, 0], [nan] * 4]
  // PY: expect(y, np.repeat(np.array(want)[:, None], 5, 1))
  gpu.func @floats(%x: memref<4x5xf32>, %y: memref<4x5xvector<4xf32>>) kernel
      attributes {known_block_size = array<i32: 5, 1, 1>} {
    %g = gpu.block_id x
    %i = gpu.thread_id x
    %v = memref.load %x[%g, %i] : memref<4x5xf32>
    %sum = gpu.all_reduce add %v uniform {} : (f32) -> f32
    %max = gpu.all_reduce maximumf %v uniform {} : (f32) -> f32
    %min = gpu.all_reduce minimumf %v uniform {} : (f32) -> f32
    %half = arith.truncf %v : f32 to f16
    %number = gpu.all_reduce maxnumf %half uniform {} : (f16) -> f16
    %wide = arith.extf %number : f16 to f32
    %all = vector.from_elements %sum, %max, %min, %wide : vector<4xf32>
    memref.store %all, %y[%g, %i] : memref<4x5xvector<4xf32>>
    gpu.return
  }

  // Regions on types that are narrower and wider than a word, in a group whose
  // known size is more than the slots.
  // PY: x = np.arange(300, dtype=np.int32) % 13
  // PY: _, y = launch("regions", x, np.zeros((300, 2), np.int32), groups=1)
  // PY: expect(y, np.tile([8, x.sum()], (300, 1)))
  gpu.func @regions(%x: memref<300xi32>, %y: memref<300xvector<2xi32>>) kernel
      attributes {known_block_size = array<i32: 300, 1, 1>} {
    %i = gpu.thread_id x
    %v = memref.load %x[%i] : memref<300xi32>
    %eight = arith.constant 8 : i32
    %low = arith.minsi %v, %eight : i32
    %small = arith.sitofp %low : i32 to f8E5M2
    %max = gpu.all_reduce %small {
    ^bb0(%a: f8E5M2, %b: f8E5M2):
      %larger = arith.maximumf %a, %b : f8E5M2
      gpu.yield %larger : f8E5M2
    } : (f8E5M2) -> f8E5M2
    %shift = arith.constant 90 : i128
    %wide = arith.extui %v : i32 to i128
    %high = arith.shli %wide, %shift : i128
    %sum = gpu.all_reduce %high {
    ^bb0(%a: i128, %b: i128):
      %both = arith.addi %a, %b : i128
      gpu.yield %both : i128
    } : (i128) -> i128
    %first = arith.fptosi %max : f8E5M2 to i32
    %back = arith.shrui %sum, %shift : i128
    %second = arith.trunci %back : i128 to i32
    %all = vector.from_elements %first, %second : vector<2xi32>
    memref.store %all, %y[%i] : memref<300xvector<2xi32>>
    gpu.return
  }

  func.func private @sum(%v: i32) -> i32 {
    %sum = gpu.all_reduce add %v {} : (i32) -> i32
    return %sum : i32
  }

  func.func private @linear_id() -> index {
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %width = gpu.block_dim x
    %id = affine.apply affine_map<()[x, y, w] -> (x + y * w)>()[%x, %y, %width]
    return %id : index
  }
}
