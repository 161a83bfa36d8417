//===- Power.h - Powers and roots -------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_POWER_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_POWER_H

#include "Exponential.h"

namespace spvlib {

//===----------------------------------------------------------------------===//
// Powers
//===----------------------------------------------------------------------===//

/// log2(x) to 28 bits, for a positive regular number. The high part has 12.
SPV_INLINE Pair<float> log2WithShortHigh(float x) {
  using C = Constants<float>;
  NearOne parts = NearOne<float>::ofRegular(x);
  // The logarithm is an odd function of (mantissa - 1) / (mantissa + 1).
  float sum = parts.mantissa + 1, inverse = roughQuotient(1.0F, sum);
  float sumHigh = keepBits(sum, 12), sumLow = parts.mantissa - (sumHigh - 1);
  float ratioHigh = keepBits(parts.offset * inverse, 12);
  float ratioLow =
      mad(-ratioHigh, sumLow, mad(-ratioHigh, sumHigh, parts.offset)) * inverse;
  float ratio = ratioHigh + ratioLow, square = ratio * ratio;

  constexpr float kSlope = 2 * C::kSplitLog2OfE[0];
  float exponent = parts.getExponent();
  float high = keepBits(mad(kSlope, ratioHigh, exponent), 12);
  float low = mad(kSlope, ratioLow, mad(kSlope, ratioHigh, exponent - high));
  float tail =
      mad(square, polynomial(square, C::kLog2Ratio), 2 * C::kSplitLog2OfE[1]);
  return {high, mad(ratio, tail, low)};
}

/// x^y, for a positive regular x and a y that is far from overflow.
SPV_INLINE float raise(float x, Pair<float> y) {
  constexpr float kLimit = kExponentLimit<float>;
  Pair<float> logarithm = log2WithShortHigh(x);
  float yHigh = keepBits(y.high, 12), yLow = (y.high - yHigh) + y.low;
  float high = yHigh * logarithm.high;
  float low = mad(y.high, logarithm.low, yLow * logarithm.high);
  NearestInteger k(greater(lesser(high + low, kLimit), -kLimit), 1.0F,
                   kTwoBiases<float>);
  return scaleNearOne(roughExp2((high - k.value) + low), k.integer);
}

SPV_INLINE double raise(double x, Pair<double> y) {
  Pair<double> product = logPair(x) * y;
  return expOfSum(product.high, product.low);
}

/// |x|^y, for a regular x and a y that is no NaN.
template <typename T>
SPV_INLINE T raiseMagnitude(T x, T y, T yLow = -T(0)) {
  // From here on, the power of any number but one is zero or infinite.
  constexpr T kLimit = powerOfTwo<T>(kPrecision<T> + 12);
  return raise(clearSign(x),
               Pair<T>{greater(lesser(y, kLimit), -kLimit), yLow});
}

/// |x|^y for any x, given what it is for a regular one.
template <typename T>
SPV_INLINE T finishMagnitude(T x, T y, T regular) {
  T special = select(isZero(x) == hasSign(y), kInfinity<T>, T(0));
  special = select(isZero(y), T(1), select(isNaN(x), x, special));
  return select(isRegular(x), regular, special);
}

template <typename T>
SPV_SHARED T finishPow(T x, T y, T regular) {
  bool isInteger =
      toBits(roundDown(y)) == toBits(y) && (isZero(y) || !isBelow(y, T(1)));
  bool isOdd = isInteger && (roundDown(y * T(0.5)) != y * T(0.5));
  bool isInvalid = (hasSign(x) && isRegular(x) && !isInteger) ||
                   (isNaN(y) && (toBits(x) != toBits(T(1))));
  return select(isInvalid, kNaN<T>,
                negateIf(hasSign(x) && isOdd, finishMagnitude(x, y, regular)));
}

template <typename T>
SPV_SHARED T finishPowr(T x, T y, T regular) {
  bool isInvalid = isNaN(x) || isNaN(y) || (hasSign(x) && !isZero(x)) ||
                   (!isRegular(x) && isZero(y)) ||
                   ((toBits(x) == toBits(T(1))) && isInfinite(y));
  return select(isInvalid, kNaN<T>, finishMagnitude(x, y, regular));
}

/// Whether `raiseMagnitude` is the whole answer.
template <typename T>
SPV_INLINE bool isPlainPower(T x, T y) {
  return isPositiveNormal(x) & (absolute(y) < kInfinity<T>);
}

template <typename T>
SPV_INLINE T pow(T x, T y) {
  T regular = raiseMagnitude(x, y);
  return isPlainPower(x, y) ? regular : finishPow(x, y, regular);
}

template <typename T>
SPV_INLINE T powr(T x, T y) {
  T regular = raiseMagnitude(x, y);
  return isPlainPower(x, y) ? regular : finishPowr(x, y, regular);
}

template <typename T>
SPV_INLINE Pair<T> toPair(int n) {
  if constexpr (kIsFloat<T>)
    return orderedSum(T(n & ~255), T(n & 255));
  return {T(n)};
}

template <typename T>
SPV_INLINE T powerOfMagnitude(T x, Pair<T> y) {
  return finishMagnitude(x, y.high, raise(clearSign(x), y));
}

template <typename T>
SPV_INLINE T pown(T x, int n) {
  return negateIf(hasSign(x) && (n & 1), powerOfMagnitude(x, toPair<T>(n)));
}

//===----------------------------------------------------------------------===//
// Roots
//===----------------------------------------------------------------------===//

template <typename T>
SPV_INLINE T rootn(T x, int n) {
  Pair<T> y = normalize(Pair<T>{1} / toPair<T>(n));
  bool isOdd = n & 1;
  bool isInvalid = (n == 0) || (hasSign(x) && !isZero(x) && !isOdd);
  return select(isInvalid, kNaN<T>,
                negateIf(hasSign(x) && isOdd, powerOfMagnitude(x, y)));
}

/// |x|^(-2/3) to 14 bits, and to 19 for an x near one.
SPV_INLINE float estimateInverseSquareOfCbrt(float x) {
  return roughExp2(roughLog2(absolute(x)) * (-2.0F / 3));
}

SPV_INLINE double estimateInverseSquareOfCbrt(double x) {
  // The bias is a multiple of three.
  constexpr int kShift = kTopFraction<double>;
  unsigned word = getTopWord(x) & ~kTopSignBit;
  unsigned eights = (word >> kShift) / 3 - kBias<double> / 3;
  auto rest = float(withTopWord(x, word - (3 * eights << kShift)));
  return fromTopWord<double>(widenToTopWord(estimateInverseSquareOfCbrt(rest)) -
                             (2 * eights << kShift));
}

template <typename T>
SPV_INLINE T cbrtOfNormal(T x) {
  T factor = estimateInverseSquareOfCbrt(x), root = x * factor;
  // The true root is this one over cbrt(1 - error), which has this series.
  constexpr T kSeries[] = {T(1) / 3, T(2) / 9, T(14) / 81};
  T error = mad(-root * root, factor, T(1));
  return mad(root * error,
             kIsFloat<T> ? kSeries[0] : polynomial(error, kSeries), root);
}

template <typename T>
SPV_SHARED T cbrtOfUnusual(T x) {
  if (!isRegular(x))
    return x;
  // A denormal is a count of the smallest number, or of a smaller cube.
  constexpr int kSteps = kBias<T> + kFraction<T> - 1,
                kExtra = (3 - kSteps % 3) % 3;
  T count = T(SignedBits<T>(magnitudeBits(x) << kExtra));
  return withSignOf(cbrtOfNormal(count) * powerOfTwo<T>(-(kSteps + kExtra) / 3),
                    x);
}

template <typename T>
SPV_INLINE T cbrt(T x) {
  if (isSizeBetweenPowers(x, 1 - kBias<T>, kBias<T> + 1))
    return cbrtOfNormal(x);
  return cbrtOfUnusual(x);
}

template <typename T>
SPV_SHARED T rsqrtOfUnusual(T x) {
  // A denormal is a count of the smallest number, or of a smaller square.
  constexpr int kSteps = kBias<T> + kFraction<T> - 1, kOdd = kSteps & 1;
  if (isPositiveRegular(x))
    return roughInverseRoot(T(SignedBits<T>(toBits(x) << kOdd))) *
           powerOfTwo<T>((kSteps + kOdd) / 2);
  T special = select(toBits(x) == kInfinityBits<T>, T(0), kNaN<T>);
  return select(isZero(x), withSignOf(kInfinity<T>, x), special);
}

/// Vulkan bounds InverseSqrt as OpenCL does rsqrt, but only for normal numbers.
template <typename T>
SPV_INLINE T rsqrt(T x) {
  return isPositiveNormal(x) ? roughInverseRoot(x) : rsqrtOfUnusual(x);
}

/// For numbers whose `squares` add up to too little or too much.
template <typename T>
SPV_SHARED T hypotOfUnusual(T x, T y, T squares) {
  constexpr T kFar = powerOfTwo<T>(4 * kBias<T> / 5);
  T scale = select(squares < 1, kFar, 1 / kFar);
  T a = x * scale, b = y * scale;
  T sum = mad(a, a, b * b);
  T root = closeRoot(sum, roughInverseRoot(greater(sum, 1 / kFar))) *
           select(squares < 1, 1 / kFar, kFar);
  return select(isInfinite(x) || isInfinite(y), kInfinity<T>, root);
}

template <typename T>
SPV_INLINE T hypot(T x, T y) {
  T squares = mad(x, x, y * y);
  if (isPlainRadicand(squares))
    return closeRoot(squares);
  return hypotOfUnusual(x, y, squares);
}

} // namespace spvlib

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_POWER_H
