// RUN: %run-hlsl -O0
// RUN: %run-hlsl -O2

struct Particle {
  float mass;
  float2 speed;
  int tags[2];
  bool alive;
  double energy;
};
StructuredBuffer<Particle> before : register(t3, space1);
[[vk::binding(7, 2)]] RWStructuredBuffer<Particle> after;
StructuredBuffer<float3> forces : register(t0);
RWStructuredBuffer<uint> sizes : register(u1);
ByteAddressBuffer bytes : register(t2);

[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  Particle particle = before[i];
  particle.speed += forces.Load(i).yz / particle.mass;
  particle.tags[i & 1] += 100;
  particle.alive = !particle.alive;
  after[3 - i] = particle;
  after[3 - i].energy *= 2;
  uint stride;
  before.GetDimensions(sizes[0], stride);
  bytes.GetDimensions(sizes[1]);
}

// PY: fields = "f4,2f4,2i4,i4,f8"
// PY: before = np.array([(2, (i, -i), (i, 7), i % 2, i + 0.5) for i in range(4)], fields)
// PY: forces = np.arange(16, dtype=np.float32).reshape(4, 4)
// PY: _, after, _, sizes, _ = launch(
// PY:     "main", Bound(1, 3, before), Bound(2, 7, np.zeros(4, fields)), Bound(0, 0, forces),
// PY:     Bound(0, 1, np.zeros(2, np.uint32)), Bound(0, 2, np.zeros(5, np.uint32)))
// PY: after = after[::-1]
// PY: expect(after["f1"], before["f1"] + forces[:, 1:3] / 2)
// PY: expect(after["f2"], [[100, 7], [1, 107], [102, 7], [3, 107]])
// PY: expect(after["f3"], [1, 0, 1, 0])
// PY: expect(after["f4"], [1, 3, 5, 7])
// PY: expect(sizes, [4, 20])
