// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o %t.0.bc && %clang-cl -cl-std=CL2.0 -O2 %s -o %t.2.bc
// RUN: spv-compile %t.0.bc --target-env=vulkan1.1 --validate -o %t.spv && %check-kernel %t.spv %s
// RUN: spv-compile %t.2.bc --target-env=vulkan --buffers=address --validate -o %t.spv && %check-kernel %t.spv %s
// RUN: spv-compile %t.2.bc --target-env=vulkan --validate -o %t.spv && %check-kernel %t.spv %s


// The reflection outlives MLIR's passes and the removal of debug information.
// RUN: spv-translate --deserialize-spirv %t.spv | spv-opt --canonicalize --cse --symbol-dce --spv-strip-debug-info \
// RUN:   | spv-translate --serialize-spirv -o %t.small.spv && %check-kernel %t.small.spv %s

typedef struct {
  char small;
  int table[40];
} Large;

// The struct does not fit the push constants, and is indexed by each work-item.
kernel void values(global long *out, char c, short s, long l, float3 v,
                   Large large, uchar last) {
  size_t i = get_global_id(0);
  large.table[i] += large.small;
  out[i] = c + s + l + (long)v.z + large.table[i] + last;
}
// PY: large = np.arange(41, dtype="i4")
// PY: large[0] = 5
// PY: values = "i8=-1", "i16=-300", f"i64={2**40}", "f32=1,2,3", large.tobytes(), "u8=200"
// PY: (out,) = launch("values", np.zeros(4, "i8"), *values, group_size=4)
// PY: expect(out, [2**40 - 93 + i for i in range(1, 5)])

kernel void work_items(global uint *out) {
  global uint *row = out + 8 * get_global_linear_id();
  row[0] = get_global_id(0);
  row[1] = get_global_id(1);
  row[2] = get_global_size(0);
  row[3] = get_local_size(1);
  row[4] = get_group_id(0);
  row[5] = get_global_offset(1);
  row[6] = get_work_dim();
  row[7] = get_num_groups(get_local_id(1));
}
// PY: grid = {"groups": (3, 1), "group_size": (2, 2), "offset": (10, 20)}
// PY: (out,) = launch("work_items", np.zeros((12, 8), "u4"), **grid)
// PY: expect(out, [[10 + x, 20 + y, 6, 2, x // 2, 20, 2, (3, 1)[y]] for y in range(2) for x in range(6)])

// The same buffer type twice, each with a size from the host.
__attribute__((reqd_work_group_size(4, 1, 1))) kernel void
locals(global int *data, local int *a, local int *b) {
  size_t i = get_local_id(0);
  a[i] = data[i];
  b[2 * i] = 10 * data[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[i] = a[3 - i] + b[2 * (3 - i)] + get_local_size(0);
}
// PY: (out,) = launch("locals", np.arange(4, dtype="i4"), local(16), local(32))
// PY: expect(out, [37, 26, 15, 4])

// Work-items talk through a buffer.
kernel void exchange(global int *data, global int *out) {
  size_t i = get_local_id(0);
  data[i] = i * i;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[i] = data[31 - i];
}
// PY: zeros = np.zeros(32, "i4")
// PY: expect(launch("exchange", zeros, zeros, group_size=32)[1], np.arange(31, -1, -1) ** 2)

constant short large_table[3000] = {[0] = 7, [2999] = -9};
global int counter = 100;

kernel void variables(global int *out) {
  size_t i = get_global_id(0);
  atomic_add(&counter, 1);
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[i] = counter + large_table[i * 2999];
}
// PY: expect(launch("variables", np.zeros(2, "i4"), group_size=2)[0], [109, 93])
