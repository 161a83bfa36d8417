// RUN: %if opencl %{ %compile=opencl && %run %}
// RUN: %if vulkan %{ %compile=%subgroup-target && %run %}

// Each kernel also reports its ids, from which the script learns how the driver
// has formed the subgroups. No size here is a multiple of a subgroup's, and
// Mesa 22 starts a new subgroup at each row of a group.
// PY: rng = np.random.default_rng(5)
// PY: def run(kernel, shape, results):
// PY:     """For each subgroup: its size, its inputs and its results, by lane."""
// PY:     count = np.prod(shape)
// PY:     x = rng.integers(-50, 50, count).astype(np.int32)
// PY:     _, ids, y = launch(kernel, x, np.zeros((count, 4), np.int32),
// PY:                        np.zeros((count, results), np.int32), groups=(1, 1), group_size=shape)
// PY:     expect(np.unique(ids[:, 0]), range(ids[0, 3]))
// PY:     for group in range(ids[0, 3]):
// PY:         members = np.flatnonzero(ids[:, 0] == group)
// PY:         members = members[ids[members, 1].argsort()]
// PY:         expect(ids[members, 1], range(len(members)))
// PY:         assert len(members) <= ids[0, 2] and len(set(ids[:, 2])) == 1
// PY:         yield ids[0, 2], x[members], y[members]

gpu.module @subgroups {
  func.func private @linear_id() -> index {
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %width = gpu.block_dim x
    %row = arith.muli %y, %width : index
    %i = arith.addi %row, %x : index
    return %i : index
  }

  func.func private @start(%x: memref<?xi32>, %ids: memref<?xvector<4xi32>>) -> i32 {
    %i = func.call @linear_id() : () -> index
    %group = gpu.subgroup_id : index
    %lane = gpu.lane_id
    %size = gpu.subgroup_size : index
    %count = gpu.num_subgroups : index
    %all = vector.from_elements %group, %lane, %size, %count : vector<4xindex>
    %words = arith.index_cast %all : vector<4xindex> to vector<4xi32>
    memref.store %words, %ids[%i] : memref<?xvector<4xi32>>
    %v = memref.load %x[%i] : memref<?xi32>
    return %v : i32
  }

  // PY: for shape in (5, 43, (4, 3), (11, 2)):
  // PY:     for _, x, y in run("reductions", shape, 8):
  // PY:         lanes = np.arange(len(x))
  // PY:         expect(y, [[x.sum(), x.min(), np.bitwise_or.reduce(x), x.max(), (x * x).max(),
  // PY:                     x[lanes // 4 == i // 4].sum(), x[lanes | 2 == i | 2].prod(),
  // PY:                     (x.astype(np.int64) << 28).sum() >> 28] for i in lanes])
  gpu.func @reductions(%x: memref<?xi32>, %ids: memref<?xvector<4xi32>>, %y: memref<?xvector<8xi32>>) kernel {
    %i = func.call @linear_id() : () -> index
    %v = func.call @start(%x, %ids) : (memref<?xi32>, memref<?xvector<4xi32>>) -> i32
    %sum = gpu.subgroup_reduce add %v uniform : (i32) -> i32
    %byte = arith.trunci %v : i32 to i8
    %least = gpu.subgroup_reduce minsi %byte : (i8) -> i8
    %min = arith.extsi %least : i8 to i32
    %bits = gpu.subgroup_reduce or %v : (i32) -> i32
    %square = arith.muli %v, %v : i32
    %pair = vector.from_elements %v, %square : vector<2xi32>
    %floats = arith.sitofp %pair : vector<2xi32> to vector<2xf32>
    %largest = gpu.subgroup_reduce maxnumf %floats : (vector<2xf32>) -> vector<2xf32>
    %maxima = arith.fptosi %largest : vector<2xf32> to vector<2xi32>
    %max:2 = vector.to_elements %maxima : vector<2xi32>
    %four = gpu.subgroup_reduce add %v cluster(size = 4) : (i32) -> i32
    %apart = gpu.subgroup_reduce mul %v cluster(size = 2, stride = 2) : (i32) -> i32
    %shift = arith.constant 28 : i64
    %long = arith.extsi %v : i32 to i64
    %high = arith.shli %long, %shift : i64
    %total = gpu.subgroup_reduce add %high : (i64) -> i64
    %low = arith.shrsi %total, %shift : i64
    %back = arith.trunci %low : i64 to i32
    %all = vector.from_elements %sum, %min, %bits, %max#0, %max#1, %four, %apart, %back : vector<8xi32>
    memref.store %all, %y[%i] : memref<?xvector<8xi32>>
    gpu.return
  }

  // A shuffle that is not valid gives 99 here.
  // PY: for shape in (6, 43, (4, 3), (11, 2)):
  // PY:     for size, x, y in run("shuffles", shape, 8):
  // PY:         def at(lane): return x[lane] if 0 <= lane < len(x) else 99
  // PY:         expect(y, [[at(i ^ 3), at(i - 2), at(i + 1), at(2), at((i + 1) % 2) if i < 2 else 99,
  // PY:                     x[0], x[1], at(i ^ 1) if i < 2 else 99] for i in range(len(x))])
  gpu.func @shuffles(%x: memref<?xi32>, %ids: memref<?xvector<4xi32>>, %y: memref<?xvector<8xi32>>) kernel {
    %k1 = arith.constant 1 : i32
    %k2 = arith.constant 2 : i32
    %k3 = arith.constant 3 : i32
    %none = arith.constant dense<99> : vector<8xi32>
    %true = arith.constant true
    %i = func.call @linear_id() : () -> index
    %size = gpu.subgroup_size : index
    %width = arith.index_cast %size : index to i32
    %v = func.call @start(%x, %ids) : (memref<?xi32>, memref<?xvector<4xi32>>) -> i32
    %a, %a_valid = gpu.shuffle xor %v, %k3, %width : i32
    %long = arith.extsi %v : i32 to i64
    %up, %b_valid = gpu.shuffle up %long, %k2, %width : i64
    %shift = arith.constant 1 : i64
    %twice = arith.shli %up, %shift : i64
    %same = arith.shrsi %twice, %shift : i64
    %b = arith.trunci %same : i64 to i32
    %half = arith.sitofp %v : i32 to f16
    %halves = vector.broadcast %half : f16 to vector<2xf16>
    %down, %c_valid = gpu.shuffle down %halves, %k1, %width : vector<2xf16>
    %second = vector.extract %down[1] : f16 from vector<2xf16>
    %c = arith.fptosi %second : f16 to i32
    %byte = arith.trunci %v : i32 to i8
    %third, %d_valid = gpu.shuffle idx %byte, %k2, %width : i8
    %d = arith.extsi %third : i8 to i32
    %e, %e_valid = gpu.rotate %v, 1, 2 : i32
    %f = gpu.subgroup_broadcast %v, first_active_lane : i32
    %g = gpu.subgroup_broadcast %v, specific_lane %k1 : i32
    %h, %h_valid = gpu.shuffle xor %v, %k1, %k2 : i32
    %all = vector.from_elements %a, %b, %c, %d, %e, %f, %g, %h : vector<8xi32>
    %valid = vector.from_elements %a_valid, %b_valid, %c_valid, %d_valid, %e_valid, %true, %true, %h_valid : vector<8xi1>
    %shown = arith.select %valid, %all, %none : vector<8xi1>, vector<8xi32>
    memref.store %shown, %y[%i] : memref<?xvector<8xi32>>
    gpu.return
  }

  // All lanes take this branch, though the compiler cannot know that.
  // PY: for _, x, y in run("unproven", 43, 2):
  // PY:     lanes = np.arange(len(x))
  // PY:     expect(y, [[x.sum(), x[lanes | 2 == i | 2].max()] for i in lanes])
  gpu.func @unproven(%x: memref<?xi32>, %ids: memref<?xvector<4xi32>>, %y: memref<?xvector<2xi32>>) kernel {
    %limit = arith.constant 100 : i32
    %i = func.call @linear_id() : () -> index
    %v = func.call @start(%x, %ids) : (memref<?xi32>, memref<?xvector<4xi32>>) -> i32
    %small = arith.cmpi slt, %v, %limit : i32
    scf.if %small {
      %sum = gpu.subgroup_reduce add %v : (i32) -> i32
      %max = gpu.subgroup_reduce maxsi %v cluster(size = 2, stride = 2) : (i32) -> i32
      %both = vector.from_elements %sum, %max : vector<2xi32>
      memref.store %both, %y[%i] : memref<?xvector<2xi32>>
    }
    gpu.return
  }
}
