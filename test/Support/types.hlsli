// Debian's clang has no hlsl.h, so tests name its types here and call builtins.
typedef unsigned int uint;
typedef vector<int, 2> int2;
typedef vector<int, 4> int4;
typedef vector<uint, 2> uint2;
typedef vector<uint, 3> uint3;
typedef vector<uint, 4> uint4;
typedef vector<float, 2> float2;
typedef vector<float, 3> float3;
typedef vector<float, 4> float4;
