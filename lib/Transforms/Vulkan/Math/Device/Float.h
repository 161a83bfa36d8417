//===- Float.h - What the library may assume of a device's floats ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//
// Addition and multiplication round to nearest and are never fused. `mad` may
// or may not be fused. Denormals may be flushed and comparisons with NaN may be
// optimized away, so numbers are classified by their bits.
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

/// For the exponent of a normal number.
template <typename T>
SPV_INLINE constexpr T powerOfTwo(int exponent) {
  return fromBits<T>(Bits<T>(exponent + kBias<T>) << kFraction<T>);
}

template <typename T>
SPV_INLINE bool hasSign(T x) {
  return SignedBits<T>(toBits(x)) < 0;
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
/// These give `x` if it is a NaN.
template <typename T>
SPV_INLINE T atMost(T x, T limit) {
  return select(x > limit, limit, x);
}
template <typename T>
SPV_INLINE T atLeast(T x, T limit) {
  return select(x < limit, limit, x);
}

template <typename T>
SPV_INLINE T absolute(T x) {
  return __builtin_elementwise_abs(x);
}
template <typename T>
SPV_INLINE T negateIf(bool condition, T x) {
  return fromBits<T>(toBits(x) ^ select<Bits<T>>(condition, kSignBit<T>, 0));
}
template <typename T>
SPV_INLINE T withSignOf(T x, T sign) {
  return fromBits<T>(magnitudeBits(x) | (toBits(sign) & kSignBit<T>));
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

/// The integer nearest to `x * factor`, which must be below 2^22.
template <typename T>
struct NearestInteger {
  SPV_INLINE NearestInteger(T x, T factor) {
    // In this sum, the last bit is worth one.
    constexpr T kShift = 3 * powerOfTwo<T>(kFraction<T> - 1);
    T shifted = mad(x, factor, kShift);
    value = shifted - kShift;
    integer = int(toBits(shifted) - toBits(kShift));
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

/// x^3 P(x^2), which is what an odd function adds to x.
template <typename T, int Count>
SPV_INLINE T oddTail(T x, const T (&coefficients)[Count]) {
  T square = x * x;
  return x * (square * polynomial(square, coefficients));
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
// these refine the float instructions' estimates, to the same bounds in ULP.

SPV_INLINE double roughQuotient(double dividend, double divisor) {
  Unpacked<double> parts(divisor, /*isNormal=*/true);
  double inverse = roughQuotient(1.0F, float(parts.getMantissa())) *
                   withSignOf(powerOfTwo<double>(-parts.exponent), divisor);
  // Each step gains the estimate's 21 bits.
  double quotient = dividend * inverse;
  quotient = mad(mad(-divisor, quotient, dividend), inverse, quotient);
  return mad(mad(-divisor, quotient, dividend), inverse, quotient);
}

SPV_INLINE double roughInverseRoot(double x) {
  int exponent = Unpacked<double>(x, /*isNormal=*/true).exponent;
  double scale = powerOfTwo<double>(-(exponent >> 1));
  double estimate = roughInverseRoot(float(x * scale * scale)) * scale;
  // The series of 1 / sqrt(1 - error) triples the estimate's 21 bits.
  double error = mad(-x * estimate, estimate, 1.0);
  return mad(estimate * error, mad(error, 0.375, 0.5), estimate);
}

} // namespace spvlib

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_FLOAT_H
