// RUN: %run-hlsl -O0
// RUN: %run-hlsl -O2

RWStructuredBuffer<uint4> result;
[[vk::ext_builtin_input(24)]] static const uint3 groupCount;

[numthreads(4, 2, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID,
          uint2 local : SV_GroupThreadID, uint index : SV_GroupIndex) {
  result[id.y * 8 + id.x] = uint4(group.x * 10 + group.y, local.x * 10 + local.y,
                                  index, groupCount.x * 10 + groupCount.y);
}

// PY: (got,) = launch("main", Bound(0, 0, np.zeros((6, 8, 4), np.uint32)), groups=(2, 3))
// PY: expect(got, [[[x // 4 * 10 + y // 2, x % 4 * 10 + y % 2, y % 2 * 4 + x % 4, 23]
// PY:               for x in range(8)] for y in range(6)])
