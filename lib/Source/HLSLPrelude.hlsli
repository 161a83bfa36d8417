//===- HLSLPrelude.hlsli - Types and intrinsics of HLSL -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This stands in for clang's hlsl.h, which Debian's package lacks.
//
//===----------------------------------------------------------------------===//

namespace hlsl {

typedef unsigned int uint;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;
typedef float float32_t;
typedef double float64_t;

#define SPV_VECTORS(T)                                                         \
  typedef vector<T, 1> T##1;                                                   \
  typedef vector<T, 2> T##2;                                                   \
  typedef vector<T, 3> T##3;                                                   \
  typedef vector<T, 4> T##4;
SPV_VECTORS(bool)
SPV_VECTORS(int)
SPV_VECTORS(uint)
SPV_VECTORS(int64_t)
SPV_VECTORS(uint64_t)
SPV_VECTORS(half)
SPV_VECTORS(float)
SPV_VECTORS(double)

// The operands are converted as for a sum, so that `max(v, 0)` is a vector.
#define SPV_COMMON(sum, x) ((__decltype(sum))(x))
#define SPV_UNARY(name, body)                                                  \
  template <typename T>                                                        \
  inline auto name(T x) -> __decltype(body) {                                  \
    return body;                                                               \
  }
#define SPV_BINARY(name, body)                                                 \
  template <typename A, typename B>                                            \
  inline auto name(A a, B b) -> __decltype(body) {                             \
    return body;                                                               \
  }
#define SPV_TERNARY(name, body)                                                \
  template <typename A, typename B, typename C>                                \
  inline auto name(A a, B b, C c) -> __decltype(body) {                        \
    return body;                                                               \
  }
// A function of floats also takes integers, as in `sqrt(2)`.
#define SPV_OF_FLOAT(name, builtin) SPV_UNARY(name, builtin(x * (half)1))
#define SPV_OF_TWO(name, builtin, one)                                         \
  SPV_BINARY(name, builtin(SPV_COMMON(a + b + one, a), SPV_COMMON(a + b + one, b)))
#define SPV_OF_THREE(name, builtin, one)                                       \
  SPV_TERNARY(name, builtin(SPV_COMMON(a + b + c + one, a),                    \
                            SPV_COMMON(a + b + c + one, b),                    \
                            SPV_COMMON(a + b + c + one, c)))

SPV_OF_FLOAT(acos, __builtin_elementwise_acos)
SPV_OF_FLOAT(asin, __builtin_elementwise_asin)
SPV_OF_FLOAT(atan, __builtin_elementwise_atan)
SPV_OF_FLOAT(ceil, __builtin_elementwise_ceil)
SPV_OF_FLOAT(cos, __builtin_elementwise_cos)
SPV_OF_FLOAT(cosh, __builtin_elementwise_cosh)
SPV_OF_FLOAT(degrees, __builtin_hlsl_elementwise_degrees)
SPV_OF_FLOAT(exp, __builtin_elementwise_exp)
SPV_OF_FLOAT(exp2, __builtin_elementwise_exp2)
SPV_OF_FLOAT(floor, __builtin_elementwise_floor)
SPV_OF_FLOAT(frac, __builtin_hlsl_elementwise_frac)
SPV_OF_FLOAT(log, __builtin_elementwise_log)
SPV_OF_FLOAT(log10, __builtin_elementwise_log10)
SPV_OF_FLOAT(log2, __builtin_elementwise_log2)
SPV_OF_FLOAT(radians, __builtin_hlsl_elementwise_radians)
SPV_OF_FLOAT(rcp, __builtin_hlsl_elementwise_rcp)
SPV_OF_FLOAT(round, __builtin_elementwise_roundeven)
SPV_OF_FLOAT(rsqrt, __builtin_hlsl_elementwise_rsqrt)
SPV_OF_FLOAT(saturate, __builtin_hlsl_elementwise_saturate)
SPV_OF_FLOAT(sin, __builtin_elementwise_sin)
SPV_OF_FLOAT(sinh, __builtin_elementwise_sinh)
SPV_OF_FLOAT(sqrt, __builtin_elementwise_sqrt)
SPV_OF_FLOAT(tan, __builtin_elementwise_tan)
SPV_OF_FLOAT(tanh, __builtin_elementwise_tanh)
SPV_OF_FLOAT(trunc, __builtin_elementwise_trunc)
SPV_UNARY(abs, __builtin_elementwise_abs(x))
SPV_UNARY(all, __builtin_hlsl_all(x))
SPV_UNARY(any, __builtin_hlsl_any(x))
SPV_UNARY(countbits, __builtin_elementwise_popcount(x))
SPV_UNARY(f16tof32, __builtin_hlsl_elementwise_f16tof32(x))
SPV_UNARY(firstbitlow, __builtin_hlsl_elementwise_firstbitlow(x))
SPV_UNARY(isinf, __builtin_hlsl_elementwise_isinf(x))
SPV_UNARY(isnan, __builtin_hlsl_elementwise_isnan(x))
SPV_UNARY(normalize, __builtin_hlsl_normalize(x))
SPV_UNARY(reversebits, __builtin_elementwise_bitreverse(x))
SPV_UNARY(sign, __builtin_hlsl_elementwise_sign(x))
SPV_OF_TWO(atan2, __builtin_elementwise_atan2, 0.0f)
SPV_OF_TWO(dot, __builtin_hlsl_dot, 0)
SPV_OF_TWO(fmod, __builtin_elementwise_fmod, 0.0f)
SPV_OF_TWO(max, __builtin_elementwise_max, 0)
SPV_OF_TWO(min, __builtin_elementwise_min, 0)
SPV_OF_TWO(pow, __builtin_elementwise_pow, 0.0f)
SPV_OF_TWO(step, __builtin_hlsl_step, 0.0f)
SPV_OF_THREE(clamp, __builtin_hlsl_elementwise_clamp, 0)
SPV_OF_THREE(lerp, __builtin_hlsl_lerp, 0.0f)
SPV_OF_THREE(mad, __builtin_hlsl_mad, 0)
SPV_UNARY(length, sqrt(dot(x, x)))
SPV_BINARY(cross, a.yzx * b.zxy - a.zxy * b.yzx)
SPV_BINARY(distance, length(a - b))
SPV_BINARY(reflect, a - 2 * dot(a, b) * b)
SPV_TERNARY(select, __builtin_hlsl_select(a, SPV_COMMON(b + c, b), SPV_COMMON(b + c, c)))
SPV_UNARY(__smooth, x * x * (3 - 2 * x))
SPV_TERNARY(smoothstep, __smooth(saturate((c - a) / (b - a + 0.0f))))

#define SPV_BITCAST(name, To)                                                  \
  template <typename T>                                                        \
  inline To name(T x) {                                                        \
    return __builtin_bit_cast(To, x);                                          \
  }                                                                            \
  template <typename T, int N>                                                 \
  inline vector<To, N> name(vector<T, N> x) {                                  \
    return __builtin_bit_cast(vector<To, N>, x);                               \
  }
SPV_BITCAST(asfloat, float)
SPV_BITCAST(asint, int)
SPV_BITCAST(asuint, uint)

// These are macros, since the lanes that take part are those at the caller.
#define GroupMemoryBarrierWithGroupSync __builtin_hlsl_group_memory_barrier_with_group_sync
#define NonUniformResourceIndex(x) __builtin_hlsl_resource_nonuniformindex(x)
#define WaveActiveAllTrue(x) __builtin_hlsl_wave_active_all_true(x)
#define WaveActiveAnyTrue(x) __builtin_hlsl_wave_active_any_true(x)
#define WaveActiveBallot(x) __builtin_hlsl_wave_active_ballot(x)
#define WaveActiveCountBits(x) __builtin_hlsl_wave_active_count_bits(x)
#define WaveActiveMax(x) __builtin_hlsl_wave_active_max(x)
#define WaveActiveMin(x) __builtin_hlsl_wave_active_min(x)
#define WaveActiveSum(x) __builtin_hlsl_wave_active_sum(x)
#define WaveGetLaneCount __builtin_hlsl_wave_get_lane_count
#define WaveGetLaneIndex __builtin_hlsl_wave_get_lane_index
#define WaveIsFirstLane __builtin_hlsl_wave_is_first_lane
#define WaveReadLaneAt(x, lane) __builtin_hlsl_wave_read_lane_at(x, lane)

} // namespace hlsl
