cat > blur.hlsl <<'HLSL'
[[vk::binding(0)]] StructuredBuffer<float> source;
[[vk::binding(1)]] RWStructuredBuffer<float> target;
struct Sizes { unsigned count; };
[[vk::push_constant]] Sizes sizes;

[numthreads(16, 1, 1)]
void main(unsigned id : SV_DispatchThreadID) {
  target[id] = (source[id] + source[(id + 1) % sizes.count]) / 2;
}
HLSL
python3 -c 'import numpy as np; np.save("in", np.ones(64, "f4")); np.save("zeros", np.zeros(64, "f4"))'
