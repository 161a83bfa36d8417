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

/// log2(x) with four more bits in float and eight in double, for a positive
/// regular number. The high part has half of the precision.
template <typename T>
SPV_INLINE Pair<T> log2WithShortHigh(T x) {
  using C = Constants<T>;
  constexpr int kHalf = kPrecision<T> / 2;
  NearOne parts = NearOne<T>::ofRegular(x);
  // The logarithm is an odd function of (mantissa - 1) / (mantissa + 1). That
  // ratio's head is short enough for its products to be exact.
  T sum = parts.mantissa + 1, inverse = roughQuotient(T(1), sum);
  T sumHigh = keepBits(sum, kHalf), sumLow = parts.mantissa - (sumHigh - 1);
  T head = keepBits(parts.offset * inverse, 12);
  T rest = mad(-head, sumLow, mad(-head, sumHigh, parts.offset)) * inverse;
  T ratio = head + rest, square = ratio * ratio;

  T exponent = parts.getExponent(), series = polynomial(square, C::kLog2Ratio);
  T high = mad(C::kSplitLog2Slope[0], head, exponent), low;
  if constexpr (kIsFloat<T>) {
    high = keepBits(high, kHalf);
    low = mad(C::kSplitLog2Slope[0], head, exponent - high);
  } else {
    // With its larger exponents, double needs the cubic term in parts too.
    constexpr T kCubic = C::kSplitLog2Cubic[0];
    T cube = head * head * head;
    high = keepBits(mad(kCubic, cube, high), kHalf);
    low = mad(kCubic, cube, mad(C::kSplitLog2Slope[0], head, exponent - high));
    low = mad(kCubic * rest, mad(head, ratio + head, square), low);
    series = mad(square, series, C::kSplitLog2Cubic[1]);
  }
  low = mad(C::kSplitLog2Slope[0], rest, low);
  return {high, mad(ratio, mad(square, series, C::kSplitLog2Slope[1]), low)};
}

/// 2^x, for an x up to a half. Beyond that, it is only not much less than one
/// for a positive x, nor much more for a negative one.
SPV_INLINE float exp2NearZero(float x) { return roughExp2(x); }
SPV_INLINE double exp2NearZero(double x) {
  x = greater(x, -1.0);
  return mad(x, polynomial(x, Constants<double>::kPowerOf2), 1.0);
}

/// x^y, for a positive regular x and a y that is far from overflow.
template <typename T>
SPV_INLINE T raise(T x, Pair<T> y) {
  constexpr T kLimit = kExponentLimit<T>;
  Pair<T> logarithm = log2WithShortHigh(x);
  T yHigh = keepBits(y.high, kPrecision<T> / 2),
    yLow = (y.high - yHigh) + y.low;
  T high = yHigh * logarithm.high;
  T low = mad(y.high, logarithm.low, yLow * logarithm.high);
  NearestInteger k(greater(lesser(high + low, kLimit), -kLimit), T(1),
                   kTwoBiases<T>);
  return scaleNearOne(exp2NearZero((high - k.value) + low), k.integer);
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
  return allOf(isPositiveNormal(x), absolute(y) < kInfinity<T>);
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
  return {T(n), -T(0)};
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
