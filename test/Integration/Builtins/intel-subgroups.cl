// RUN: spv-compile %s --validate -o %t.spv && %check-kernel %t.spv %s

// A target that asks for Intel's instructions keeps them. Such a binary can still
// go to a target without them.
// RUN: spv-compile %s --target-env=opencl+SubgroupShuffleINTEL+SubgroupBufferBlockIOINTEL --validate -o %t.intel.spv
// RUN: spv-compile %t.intel.spv -S | FileCheck %s
// RUN: spv-compile %t.intel.spv --target-env=opencl -S | FileCheck %s --check-prefix CORE --implicit-check-not INTEL
// RUN: %if vulkan %{ spv-compile %t.intel.spv --target-env=vulkan --validate -o %t.spv && %check-kernel %t.spv %s %}
// CHECK-DAG: OpSubgroupBlockReadINTEL
// CHECK-DAG: OpSubgroupShuffleINTEL
// CHECK-DAG: OpSubgroupShuffleXorINTEL
// CHECK-DAG: OpSubgroupShuffleDownINTEL
// CHECK-DAG: OpSubgroupShuffleUpINTEL
// CHECK-DAG: OpSubgroupBlockWriteINTEL
// CORE: OpGroupNonUniformShuffle

// PY: x = np.arange(100, 228, dtype="u4")
// PY: _, out, [size] = launch("k", x, np.zeros(256, "u4"), np.zeros(1, "u4"), group_size=64)
// PY: rows, lane = x.reshape(-1, 2 * size), np.arange(size)
// PY: want = [rows[:, size - 1 - lane], rows[:, size + (lane ^ 1)], rows[:, lane + 3], rows[:, size + lane - 2]]
// PY: expect(out, np.stack(want, 1).ravel())
kernel void k(global const uint *in, global uint *out, global uint *size) {
  uint count = get_max_sub_group_size(), start = get_sub_group_id() * count;
  uint2 v = intel_sub_group_block_read2(in + 2 * start);
  uint4 results = {intel_sub_group_shuffle(v, count - 1 - get_sub_group_local_id()).x,
                   intel_sub_group_shuffle_xor(v.y, 1),
                   intel_sub_group_shuffle_down(v.x, v.y, 3),
                   intel_sub_group_shuffle_up(v.x, v.y, 2)};
  intel_sub_group_block_write4(out + 4 * start, results);
  *size = count;
}
