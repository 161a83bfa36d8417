//===- Float.h - What the library may assume of a device's floats ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Addition and multiplication round to nearest and are never fused. `mad` may
// or may not be fused. Denormals may be flushed, so numbers are classified by
// their bits.
//
// A function's common path should be short. It leaves rare arguments to an
// SPV_SHARED function behind one branch.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_FLOAT_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_FLOAT_H

namespace spvlib {

// Helpers vanish into their callers, so that no struct is passed by address.
#define SPV_INLINE __attribute__((always_inline)) inline
#define SPV_SHARED __attribute__((noinline)) inline

// An undefined function named SET.NAME.TYPE is that SPIR-V instruction.
#define SPV_INSTRUCTION(name) __asm__(name) __attribute__((const))

/// Within 2.5 ULP, if the divisor and its reciprocal are normal.
float roughQuotient(float, float) SPV_INSTRUCTION("op.FDiv.f32");
/// Within 2 ULP, for a positive normal number.
float roughInverseRoot(float) SPV_INSTRUCTION("glsl.InverseSqrt.f32");
/// Within 3 + 2 |x| ULP.
float roughExp2(float x) SPV_INSTRUCTION("glsl.Exp2.f32");
/// For a positive normal number. Within 2^-21 from 0.5 to 2, and else 3 ULP.
float roughLog2(float) SPV_INSTRUCTION("glsl.Log2.f32");

/// Two results. A struct would be returned through memory.
template <typename T>
using Two = T __attribute__((ext_vector_type(2)));

template <typename T>
struct Format;
template <>
struct Format<float> {
  using Bits = unsigned;
  using SignedBits = int;
  using DoubleBits = unsigned long long;
  static constexpr int kPrecision = 24;
};
template <>
struct Format<double> {
  using Bits = unsigned long long;
  using SignedBits = long long;
  using DoubleBits = unsigned _BitInt(128);
  static constexpr int kPrecision = 53;
};

template <typename T>
using Bits = typename Format<T>::Bits;
template <typename T>
using SignedBits = typename Format<T>::SignedBits;

template <typename T>
constexpr int kWidth = 8 * sizeof(T);
template <typename T>
constexpr bool kIsFloat = kWidth<T> == 32;
template <typename T>
constexpr int kPrecision = Format<T>::kPrecision;
template <typename T>
constexpr int kFraction = kPrecision<T> - 1;
template <typename T>
constexpr int kBias = (1 << (kWidth<T> - kPrecision<T> - 1)) - 1;
template <typename T>
constexpr Bits<T> kSignBit = Bits<T>(1) << (kWidth<T> - 1);
template <typename T>
constexpr Bits<T> kHiddenBit = Bits<T>(1) << kFraction<T>;
template <typename T>
constexpr Bits<T> kInfinityBits = kSignBit<T> - kHiddenBit<T>;
template <typename T>
constexpr T kInfinity = __builtin_inff();
template <typename T>
constexpr T kNaN = __builtin_nanf("");

template <typename T>
SPV_INLINE constexpr Bits<T> toBits(T x) {
  return __builtin_bit_cast(Bits<T>, x);
}
template <typename T>
SPV_INLINE constexpr T fromBits(Bits<T> bits) {
  return __builtin_bit_cast(T, bits);
}
template <typename T>
SPV_INLINE Bits<T> magnitudeBits(T x) {
  return toBits(x) & ~kSignBit<T>;
}

/// The 32 bits that hold the sign and the exponent. GPUs compute in such words.
SPV_INLINE unsigned getTopWord(float x) { return toBits(x); }
SPV_INLINE unsigned getTopWord(double x) {
  return __builtin_bit_cast(Two<unsigned>, x)[1];
}
SPV_INLINE float withTopWord(float, unsigned word) {
  return fromBits<float>(word);
}
SPV_INLINE double withTopWord(double x, unsigned word) {
  auto words = __builtin_bit_cast(Two<unsigned>, x);
  words[1] = word;
  return __builtin_bit_cast(double, words);
}
template <typename T>
SPV_INLINE T fromTopWord(unsigned word) {
  return withTopWord(T(0), word);
}
/// The position of the exponent in the top word.
template <typename T>
constexpr int kTopFraction = kFraction<T> - (kWidth<T> - 32);
constexpr unsigned kTopSignBit = 1U << 31;

/// For the exponent of a normal number.
template <typename T>
SPV_INLINE constexpr T powerOfTwo(int exponent) {
  return fromBits<T>(Bits<T>(exponent + kBias<T>) << kFraction<T>);
}

template <typename T>
SPV_INLINE bool hasSign(T x) {
  return int(getTopWord(x)) < 0;
}
template <typename T>
SPV_INLINE bool isZero(T x) {
  return magnitudeBits(x) == 0;
}
template <typename T>
SPV_INLINE bool isNaN(T x) {
  return magnitudeBits(x) > kInfinityBits<T>;
}
template <typename T>
SPV_INLINE bool isInfinite(T x) {
  return magnitudeBits(x) == kInfinityBits<T>;
}
template <typename T>
SPV_INLINE bool isFinite(T x) {
  return magnitudeBits(x) < kInfinityBits<T>;
}
/// Finite and not zero.
template <typename T>
SPV_INLINE bool isRegular(T x) {
  return magnitudeBits(x) - 1 < kInfinityBits<T> - 1;
}
template <typename T>
SPV_INLINE bool isPositiveRegular(T x) {
  return toBits(x) - 1 < kInfinityBits<T> - 1;
}
/// Whether 2^low <= x < 2^high.
template <typename T>
SPV_INLINE bool isBetweenPowers(T x, int low, int high) {
  return getTopWord(x) - (unsigned(low + kBias<T>) << kTopFraction<T>) <
         unsigned(high - low) << kTopFraction<T>;
}
/// Whether 2^low <= |x| < 2^high.
template <typename T>
SPV_INLINE bool isSizeBetweenPowers(T x, int low, int high) {
  constexpr int kShift = kTopFraction<T> + 1;
  return 2 * getTopWord(x) - (unsigned(low + kBias<T>) << kShift) <
         unsigned(high - low) << kShift;
}
template <typename T>
SPV_INLINE bool isPositiveNormal(T x) {
  return isBetweenPowers(x, 1 - kBias<T>, kBias<T> + 1);
}
/// Whether |x| < limit, which is false for a NaN.
template <typename T>
SPV_INLINE bool isBelow(T x, T limit) {
  return magnitudeBits(x) < toBits(limit);
}
/// Whether |x| > limit or x is a NaN.
template <typename T>
SPV_INLINE bool exceeds(T x, T limit) {
  return magnitudeBits(x) > toBits(limit);
}

/// Unlike `?:`, evaluates both choices, and so needs no branch.
template <typename T>
SPV_INLINE T select(bool condition, T ifTrue, T ifFalse) {
  return condition ? ifTrue : ifFalse;
}
/// Unlike `&&`, evaluates every condition, and so needs no branch.
template <typename... Conditions>
SPV_INLINE bool allOf(Conditions... conditions) {
  return (conditions && ...);
}
/// These give `x` if it is a NaN.
template <typename T>
SPV_INLINE T atMost(T x, T limit) {
  return select(x > limit, limit, x);
}
template <typename T>
SPV_INLINE T atLeast(T x, T limit) {
  return select(x < limit, limit, x);
}

/// These take one instruction, but give the other operand if one is a NaN.
SPV_INLINE float lesser(float a, float b) { return __builtin_fminf(a, b); }
SPV_INLINE double lesser(double a, double b) { return __builtin_fmin(a, b); }
SPV_INLINE float greater(float a, float b) { return __builtin_fmaxf(a, b); }
SPV_INLINE double greater(double a, double b) { return __builtin_fmax(a, b); }

template <typename T>
SPV_INLINE T absolute(T x) {
  return __builtin_elementwise_abs(x);
}
/// Unlike `absolute`, keeps a denormal on any device.
template <typename T>
SPV_INLINE T clearSign(T x) {
  return withTopWord(x, getTopWord(x) & ~kTopSignBit);
}
/// Negates `x` if the highest bit of `word` is set.
template <typename T>
SPV_INLINE T flipSign(T x, unsigned word) {
  return withTopWord(x, getTopWord(x) ^ (word & kTopSignBit));
}
template <typename T>
SPV_INLINE T negateIf(bool condition, T x) {
  return flipSign(x, select(condition, kTopSignBit, 0U));
}
template <typename T>
SPV_INLINE T withSignOf(T x, T sign) {
  return __builtin_elementwise_copysign(x, sign);
}
/// Keeps the first `count` bits of the significand. A product of such short
/// numbers is exact, whether or not `mad` is fused.
template <typename T>
SPV_INLINE T keepBits(T x, int count) {
  return fromBits<T>(toBits(x) & ~Bits<T>(0) << (kPrecision<T> - count));
}
template <typename T>
SPV_INLINE T roundDown(T x) {
  return __builtin_elementwise_floor(x);
}

template <typename T>
SPV_INLINE T mad(T a, T b, T c) {
#pragma clang fp contract(on)
  return a * b + c;
}

/// The integer nearest to `x * factor`, which must be below 2^(kFraction - 1).
/// `integer` has its low 32 bits. A caller that adds `offset` to that gets the
/// sum without an instruction.
template <typename T>
struct NearestInteger {
  SPV_INLINE NearestInteger(T x, T factor, int offset = 0) {
    // In this sum, the last bit is worth one.
    T shift = 3 * powerOfTwo<T>(kFraction<T> - 1) + T(offset);
    T shifted = mad(x, factor, shift);
    value = shifted - shift;
    integer = int(unsigned(toBits(shifted)) - unsigned(toBits(shift)));
  }

  T value;
  int integer;
};

template <typename T, int Count>
SPV_INLINE T polynomial(T x, const T (&coefficients)[Count]) {
  T sum = coefficients[Count - 1];
#pragma clang loop unroll(full)
  for (int power = Count - 2; power >= 0; --power)
    sum = mad(sum, x, coefficients[power]);
  return sum;
}

/// x + x^3 P(x^2).
template <typename T, int Count>
SPV_INLINE T oddPolynomial(T x, const T (&coefficients)[Count]) {
  T square = x * x;
  return mad(x * square, polynomial(square, coefficients), x);
}

/// A magnitude as `significand * 2^(exponent - kFraction)`, with the leading
/// one in the place of the hidden bit, even for a denormal.
template <typename T>
struct Unpacked {
  /// Gives nonsense for zeros, infinities and NaNs.
  SPV_INLINE explicit Unpacked(T x, bool isNormal = false) {
    Bits<T> bits = magnitudeBits(x);
    int zeros = isNormal ? 0 : __builtin_clzg(bits, kWidth<T>);
    int shift = atLeast(zeros - (kWidth<T> - kPrecision<T>), 0);
    bits <<= shift;
    significand = (bits & (kHiddenBit<T> - 1)) | kHiddenBit<T>;
    exponent = int(bits >> kFraction<T>) - shift - kBias<T>;
  }

  /// The significand as a number from 1 to 2.
  SPV_INLINE T getMantissa() const {
    return fromBits<T>(significand | toBits(T(1)));
  }

  Bits<T> significand;
  int exponent;
};

// Vulkan promises no more of FDiv and InverseSqrt on double than on float. So
// the float instructions give estimates, which are then refined. The bits move
// between the formats by shifts, since conversions are slow.

constexpr int kExtraExponentBits = kTopFraction<float> - kTopFraction<double>;

/// The top word of `x` as a double, if it is positive and normal.
SPV_INLINE unsigned widenToTopWord(float x) {
  return (toBits(x) >> kExtraExponentBits) +
         ((kBias<double> - kBias<float>) << kTopFraction<double>);
}

/// 1 / x to 19 bits, if both are normal. Only its top word is not zero.
SPV_INLINE double estimateInverse(double x) {
  constexpr unsigned kOne = kBias<double> << kTopFraction<double>;
  unsigned word = getTopWord(x);
  unsigned signAndExponent = word & ~0U << kTopFraction<double>;
  unsigned fraction = (word << kExtraExponentBits) & (kHiddenBit<float> - 1);
  float inverse = roughQuotient(1.0F, fromBits<float>(fraction | toBits(1.0F)));
  return fromTopWord<double>(widenToTopWord(inverse) + kOne - signAndExponent);
}

/// 1 / sqrt(x) to 19 bits, for a positive normal number.
SPV_INLINE double estimateInverseRoot(double x) {
  // The lowest bit of the exponent stays with the fraction, which gives a
  // number from 0.5 to 2. The other bits count powers of four.
  constexpr unsigned kNoFours = kBias<double> / 2 << kTopFraction<double>;
  unsigned word = getTopWord(x);
  unsigned fours = (word >> 1) & ~0U << kTopFraction<double>;
  unsigned rest = (word << kExtraExponentBits) & (2 * kHiddenBit<float> - 1);
  float inverse = roughInverseRoot(fromBits<float>(rest | toBits(0.5F)));
  return fromTopWord<double>(widenToTopWord(inverse) + kNoFours - fours);
}

SPV_INLINE double roughQuotient(double dividend, double divisor) {
  double estimate = estimateInverse(divisor);
  // The series of 1 / (1 - error) triples the estimate's bits.
  double error = mad(-divisor, estimate, 1.0);
  return dividend * mad(estimate, mad(error, error, error), estimate);
}

SPV_INLINE double roughInverseRoot(double x) {
  double estimate = estimateInverseRoot(x);
  // The series of 1 / sqrt(1 - error) triples the estimate's bits.
  double error = mad(-x * estimate, estimate, 1.0);
  return mad(estimate * error, mad(error, 0.375, 0.5), estimate);
}

/// 1 / x with two roundings, for an x that is far from the ends of the range.
SPV_INLINE float closeInverse(float x) {
  float inverse = roughQuotient(1.0F, x);
  return mad(mad(-x, inverse, 1.0F), inverse, inverse);
}
SPV_INLINE double closeInverse(double x) { return roughQuotient(1.0, x); }

/// From 2^this up, the error of a square or a product is a normal number.
template <typename T>
constexpr int kLowestExactProduct = 2 * kPrecision<T> + 2 - kBias<T>;

/// Whether `closeRoot` takes `x`.
template <typename T>
SPV_INLINE bool isPlainRadicand(T x) {
  return isBetweenPowers(x, kLowestExactProduct<T>, kBias<T>);
}

/// The square root of `x` within 1.25 ULP, given its rough inverse.
template <typename T>
SPV_INLINE T closeRoot(T x, T inverse) {
  T root = x * inverse;
  return mad(mad(-root, root, x), inverse * T(0.5), root);
}
template <typename T>
SPV_INLINE T closeRoot(T x) {
  return closeRoot(x, roughInverseRoot(x));
}
template <typename T>
SPV_INLINE T closeRootOrZero(T x) {
  return closeRoot(
      x, roughInverseRoot(greater(x, powerOfTwo<T>(kLowestExactProduct<T>))));
}

} // namespace spvlib

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_FLOAT_H
