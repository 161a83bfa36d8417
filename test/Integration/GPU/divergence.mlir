// REQUIRES: vulkan
// RUN: %compile=%subgroup-target && %run

// PoCL runs a subgroup's operations as barriers, so they cannot diverge there.

// PY: x = np.random.default_rng(6).integers(0, 50, 43).astype(np.int32)
// PY: _, y = launch("branches", x, np.zeros((43, 5), np.int32), group_size=43)
// PY: group, lane = y[:, 3], y[:, 4]
// PY: for i in range(43):
// PY:     peers = (group == group[i]) & (x % 2 == x[i] % 2)
// PY:     expect(y[i, :3], [x[peers].sum(), x[peers & (lane | 6 == lane[i] | 6)].sum(),
// PY:                       x[peers][lane[peers].argmin()]])
gpu.module @kernels {
  // The two branches are alike, and must not be merged.
  gpu.func @branches(%x: memref<43xi32>, %y: memref<43x5xi32>) kernel {
    %c0 = arith.constant 0 : index
    %i = gpu.thread_id x
    %v = memref.load %x[%i] : memref<43xi32>
    %odd = arith.trunci %v : i32 to i1
    cf.cond_br %odd, ^odd, ^even
  ^odd:
    %0 = gpu.subgroup_reduce add %v : (i32) -> i32
    %1 = gpu.subgroup_reduce add %v cluster(size = 4, stride = 2) : (i32) -> i32
    %2 = gpu.subgroup_broadcast %v, first_active_lane : i32
    cf.br ^done(%0, %1, %2 : i32, i32, i32)
  ^even:
    %3 = gpu.subgroup_reduce add %v : (i32) -> i32
    %4 = gpu.subgroup_reduce add %v cluster(size = 4, stride = 2) : (i32) -> i32
    %5 = gpu.subgroup_broadcast %v, first_active_lane : i32
    cf.br ^done(%3, %4, %5 : i32, i32, i32)
  ^done(%sum: i32, %cluster: i32, %first: i32):
    %group = gpu.subgroup_id : index
    %lane = gpu.lane_id
    %g = arith.index_cast %group : index to i32
    %l = arith.index_cast %lane : index to i32
    %all = vector.from_elements %sum, %cluster, %first, %g, %l : vector<5xi32>
    vector.store %all, %y[%i, %c0] : memref<43x5xi32>, vector<5xi32>
    gpu.return
  }
}
