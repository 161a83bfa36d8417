// What gpu.all_reduce does, for up to 64 subgroups.
#extension GL_KHR_shader_subgroup_arithmetic : require

shared float partial[64];

float add(float a, float b) { return a + b; }

#define ALL_REDUCE(name, subgroupOp, op)                                       \
  float name(float value) {                                                    \
    value = subgroupOp(value);                                                 \
    if (subgroupElect())                                                       \
      partial[gl_SubgroupID] = value;                                          \
    barrier();                                                                 \
    value = partial[0];                                                        \
    for (uint i = 1; i < gl_NumSubgroups; ++i)                                 \
      value = op(value, partial[i]);                                           \
    barrier();                                                                 \
    return value;                                                              \
  }
ALL_REDUCE(groupAdd, subgroupAdd, add)
ALL_REDUCE(groupMax, subgroupMax, max)

float sumOf(vec4 v) { return v.x + v.y + v.z + v.w; }
