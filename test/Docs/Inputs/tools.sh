clang -x cl -target spirv64 -O2 -emit-llvm -c - -o - <<'CL' | spv-compile -o saxpy.spv
kernel void saxpy(float a, global const float *x, global float *y) {
  y[get_global_id(0)] += a * x[get_global_id(0)];
}
CL

clang -cc1 -x hlsl -triple spirv-unknown-vulkan1.3-compute -w -emit-llvm - -o - <<'HLSL' | spv-compile -o blur.spv
[[vk::binding(0)]] Buffer<float> source;
[[vk::binding(1)]] RWStructuredBuffer<float> target;
[[vk::binding(0, 1)]] cbuffer Weights { float own, next; };
struct Sizes { unsigned count; };
[[vk::push_constant]] Sizes sizes;

[shader("compute")] [numthreads(16, 1, 1)]
void main(unsigned id : SV_DispatchThreadID) {
  target[id] = own * source[id] + next * source[(id + 1) % sizes.count];
}
HLSL

python3 - <<'PY'
import numpy as np
for name, size in {"x": 1024, "y": 1024, "in": 64, "zeros": 64}.items():
    np.save(name, np.zeros(size, "f4"))
PY
