// RUN: %run-hlsl -O0
// RUN: %run-hlsl -O2
// RUN: spv-translate --deserialize-spirv %t.spv | FileCheck %s

struct Pair { int a[3]; int b; };
RWStructuredBuffer<Pair> grid[2][2] : register(u0);
Buffer<int> tables[] : register(t1);
RWStructuredBuffer<int> result : register(u2);

// CHECK-DAG: StorageBufferArrayNonUniformIndexing
// CHECK-DAG: UniformTexelBufferArrayNonUniformIndexing
[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex, uint group : SV_GroupID) {
  uint count, stride;
  // lavapipe would give all lanes the size that the first one asks for.
  grid[1][group].GetDimensions(count, stride);
  grid[i >> 1][i & 1][1] = grid[group][1][0];
  uint table = __builtin_hlsl_resource_nonuniformindex(i % 3);
  result[i] = tables[table][1] + tables[group][0] + count * 1000;
}

// PY: grid = [np.full((2 + n, 4), n + 1, np.int32) for n in range(4)]
// PY: tables = [np.array([100, 10 * n], np.int32) for n in range(3)]
// PY: got = launch("main", *(Bound(0, 0, each) for each in grid),
// PY:              *(Bound(0, 1, Image(each)) for each in tables),
// PY:              Bound(0, 2, np.zeros(4, np.int32)))
// PY: expect([each[1] for each in got[:4]], 2)
// PY: expect([each[0, 3] for each in got[:4]], [1, 2, 3, 4])
// PY: expect(got[-1], [4100, 4110, 4120, 4100])
