#version 460
layout(local_size_x = THREADS) in;
layout(binding = 0) restrict readonly buffer X { vec4 x[]; };
layout(binding = 1) restrict buffer Y { vec4 y[]; };
layout(push_constant) uniform Scalars { float a; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  y[i] = a * x[i] + y[i];
}
