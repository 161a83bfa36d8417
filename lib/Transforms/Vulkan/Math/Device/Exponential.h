//===- Exponential.h - Exponentials, logarithms and powers ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_EXPONENTIAL_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_EXPONENTIAL_H

#include "Exact.h"
#include "Pair.h"

namespace spvlib {

//===----------------------------------------------------------------------===//
// Exponentials
//===----------------------------------------------------------------------===//

/// 2^x is infinite or zero well before this magnitude.
template <typename T>
constexpr T kExponentLimit = kBias<T> + kPrecision<T> + 8;

template <typename T>
SPV_INLINE T clampMagnitude(T x, T limit) {
  return atLeast(atMost(x, limit), -limit);
}

/// x * 2^exponent, for an x near one. Only the second product can round.
template <typename T>
SPV_INLINE T scaleNearOne(T x, int exponent) {
  int half = exponent >> 1;
  return x * powerOfTwo<T>(half) * powerOfTwo<T>(exponent - half);
}

/// (1 + tail) * 2^exponent.
template <typename T>
struct Exponential {
  /// Of `high + low`, which is within log(2) / 2 of zero.
  SPV_INLINE Exponential(int exponent, T high, T low) : exponent(exponent) {
    T x = high + low;
    tail = high + mad(x * x, polynomial(x, Constants<T>::kExp), low);
  }

  SPV_INLINE T round() const { return scaleNearOne(1 + tail, exponent); }

  int exponent;
  T tail;
};

/// A `low` of -0 costs nothing, since adding it changes no number.
template <typename T>
SPV_INLINE Exponential<T> exponential(T high, T low = -T(0)) {
  using C = Constants<T>;
  high = clampMagnitude(high, kExponentLimit<T> * C::kLogOf2.high);
  NearestInteger k(high, C::kLog2OfE.high);
  return {k.integer, mad(k.value, -C::kSplitLogOf2[0], high),
          low - k.value * C::kSplitLogOf2[1]};
}

/// Takes pairs that have overflowed too, whose lower part means nothing.
template <typename T>
SPV_SHARED T expOfSum(T high, T low) {
  return exponential(high, select(isBelow(high, kExponentLimit<T>), low, T(0)))
      .round();
}

template <typename T>
SPV_INLINE T exp(T x) {
  return exponential(x).round();
}

template <typename T>
SPV_INLINE T exp2(T x) {
  x = clampMagnitude(x, kExponentLimit<T>);
  NearestInteger k(x, T(1));
  T rest = (x - k.value) * Constants<T>::kLogOf2.high;
  return Exponential(k.integer, rest, -T(0)).round();
}

template <typename T>
SPV_INLINE T exp10(T x) {
  Pair<T> product = Pair<T>{x} * Constants<T>::kLogOf10;
  return expOfSum(product.high, product.low);
}

template <typename T>
SPV_INLINE T expm1(T x) {
  Exponential<T> e = exponential(atLeast(x, -T(kPrecision<T>)));
  // The factor is left for last where it could overflow.
  int exponent = atMost(e.exponent, 2 * kPrecision<T>);
  T power = powerOfTwo<T>(exponent);
  T result =
      mad(e.tail, power, power - 1) * powerOfTwo<T>(e.exponent - exponent);
  return select(isZero(x), x, result);
}

//===----------------------------------------------------------------------===//
// Logarithms
//===----------------------------------------------------------------------===//

/// A positive number as (1 + offset) * 2^exponent, with the first factor from
/// sqrt(1/2) to sqrt(2).
template <typename T>
struct NearOne {
  SPV_INLINE explicit NearOne(T x) {
    // A denormal is a count of the smallest step.
    bool isDenormal = toBits(x) < kHiddenBit<T>;
    Bits<T> bits = toBits(select(isDenormal, T(SignedBits<T>(toBits(x))), x));
    auto steps = SignedBits<T>(bits - toBits(T(0.70710678))) >> kFraction<T>;
    offset = fromBits<T>(bits - (Bits<T>(steps) << kFraction<T>)) - 1;
    exponent =
        T(int(steps) - select(isDenormal, kBias<T> + kFraction<T> - 1, 0));
  }

  /// log(1 + offset) - offset.
  SPV_INLINE T getTail() const {
    return offset * offset * polynomial(offset, Constants<T>::kLog);
  }

  /// The natural logarithm, plus a small `extra`.
  SPV_INLINE T getLog(T extra = -T(0)) const {
    using C = Constants<T>;
    T small = mad(exponent, C::kSplitLogOf2[1], getTail() + extra);
    return mad(exponent, C::kSplitLogOf2[0], offset + small);
  }

  /// log(1 + offset) * factor, plus a small `extra`.
  SPV_INLINE T getScaledLog(Pair<T> factor, T extra = -T(0)) const {
    return mad(offset, factor.high,
               mad(getTail(), factor.high, mad(offset, factor.low, extra)));
  }

  T offset, exponent;
};

/// The logarithm of `x` to any base, given what it is for a regular number.
template <typename T>
SPV_INLINE T finishLog(T x, T regular) {
  T special = select(isZero(x), -kInfinity<T>, select(hasSign(x), kNaN<T>, x));
  return select(isPositiveRegular(x), regular, special);
}

template <typename T>
SPV_INLINE T log(T x) {
  return finishLog(x, NearOne(x).getLog());
}

template <typename T>
SPV_INLINE T log2(T x) {
  NearOne parts(x);
  return finishLog(x,
                   parts.exponent + parts.getScaledLog(Constants<T>::kLog2OfE));
}

template <typename T>
SPV_INLINE T log10(T x) {
  using C = Constants<T>;
  NearOne parts(x);
  T small =
      parts.getScaledLog(C::kLog10OfE, parts.exponent * C::kSplitLog10Of2[1]);
  return finishLog(x, mad(parts.exponent, C::kSplitLog10Of2[0], small));
}

template <typename T>
SPV_SHARED T log1p(T x) {
  Pair<T> sum = exactSum(T(1), x);
  T divisor = atMost(sum.high, powerOfTwo<T>(2 * kPrecision<T>));
  T regular = NearOne(sum.high).getLog(roughQuotient(sum.low, divisor));
  return select(isBelow(x, powerOfTwo<T>(-kPrecision<T>)), x,
                finishLog(sum.high, regular));
}

/// The logarithm of a positive regular number, with ten more bits.
template <typename T>
SPV_INLINE Pair<T> logPair(T x) {
  using C = Constants<T>;
  NearOne parts(x);
  Pair<T> ratio =
      normalize(Pair<T>{parts.offset} / orderedSum(T(2), parts.offset));
  Pair<T> square = ratio * ratio;
  Pair<T> factor =
      orderedSum(2 * C::kOneThird.high,
                 mad(square.high, polynomial(square.high, C::kLogRatio),
                     2 * C::kOneThird.low));
  Pair<T> whole = orderedSum(parts.exponent * C::kSplitLogOf2[0],
                             parts.exponent * C::kSplitLogOf2[1]);
  return normalize(whole + (scale(ratio, T(2)) + ratio * square * factor));
}

//===----------------------------------------------------------------------===//
// Powers and roots
//===----------------------------------------------------------------------===//

/// |x|^(high + low), for any x and an exponent that is no NaN.
template <typename T>
SPV_SHARED T powerOfMagnitude(T x, T high, T low) {
  Pair<T> product = logPair(fromBits<T>(magnitudeBits(x))) * Pair<T>{high, low};
  T special = select(isZero(x) == hasSign(high), kInfinity<T>, T(0));
  T result = select(isRegular(x), expOfSum(product.high, product.low), special);
  result = select(isNaN(x), x, result);
  return select(isZero(high) || (magnitudeBits(x) == toBits(T(1))), T(1),
                result);
}

template <typename T>
SPV_INLINE T pow(T x, T y) {
  bool isInteger =
      toBits(roundDown(y)) == toBits(y) && (isZero(y) || !isBelow(y, T(1)));
  bool isOdd = isInteger && (roundDown(y * T(0.5)) != y * T(0.5));
  bool isInvalid = (hasSign(x) && isRegular(x) && !isInteger) ||
                   (isNaN(y) && (toBits(x) != toBits(T(1))));
  return select(isInvalid, kNaN<T>,
                negateIf(hasSign(x) && isOdd, powerOfMagnitude(x, y, T(0))));
}

template <typename T>
SPV_INLINE T powr(T x, T y) {
  bool isInvalid = isNaN(x) || isNaN(y) || (hasSign(x) && !isZero(x)) ||
                   (!isRegular(x) && isZero(y)) ||
                   ((toBits(x) == toBits(T(1))) && isInfinite(y));
  return select(isInvalid, kNaN<T>, powerOfMagnitude(x, y, T(0)));
}

template <typename T>
SPV_INLINE Pair<T> toPair(int n) {
  return orderedSum(T(n & ~255), T(n & 255));
}

template <typename T>
SPV_INLINE T pown(T x, int n) {
  Pair<T> y = toPair<T>(n);
  return negateIf(hasSign(x) && (n & 1), powerOfMagnitude(x, y.high, y.low));
}

template <typename T>
SPV_INLINE T rootn(T x, int n) {
  Pair<T> y = normalize(Pair<T>{1} / toPair<T>(n));
  bool isOdd = n & 1;
  bool isInvalid = (n == 0) || (hasSign(x) && !isZero(x) && !isOdd);
  return select(
      isInvalid, kNaN<T>,
      negateIf(hasSign(x) && isOdd, powerOfMagnitude(x, y.high, y.low)));
}

template <typename T>
SPV_INLINE T cbrt(T x) {
  constexpr Pair<T> kThird = Constants<T>::kOneThird;
  return withSignOf(powerOfMagnitude(x, kThird.high, kThird.low), x);
}

/// Vulkan bounds InverseSqrt as OpenCL does rsqrt, but only for normal numbers.
template <typename T>
SPV_INLINE T rsqrt(T x) {
  // A denormal is a count of the smallest step; twice that count has an even
  // exponent left over in float.
  constexpr int kSteps = kBias<T> + kFraction<T> - 1, kOdd = kSteps & 1;
  bool isDenormal = toBits(x) < kHiddenBit<T>;
  T count = T(SignedBits<T>(toBits(x) << kOdd));
  T regular = roughInverseRoot(select(isDenormal, count, x)) *
              select(isDenormal, powerOfTwo<T>((kSteps + kOdd) / 2), T(1));
  T special = select(toBits(x) == kInfinityBits<T>, T(0), kNaN<T>);
  special = select(isZero(x), withSignOf(kInfinity<T>, x), special);
  return select(isPositiveRegular(x), regular, special);
}

template <typename T>
SPV_INLINE T hypot(T x, T y) {
  T larger = fromBits<T>(atLeast(magnitudeBits(x), magnitudeBits(y)));
  T smaller = fromBits<T>(atMost(magnitudeBits(x), magnitudeBits(y)));
  Unpacked<T> a(larger), b(smaller);
  T first = a.getMantissa();
  T second = b.getMantissa() *
             powerOfTwo<T>(atLeast(b.exponent - a.exponent, -kPrecision<T>));
  T root = rootPair(mad(first, first, second * second)).round();
  T special = select(isInfinite(smaller), smaller, larger);
  return select(isFinite(larger) && !isZero(smaller), ldexp(root, a.exponent),
                special);
}

//===----------------------------------------------------------------------===//
// Hyperbolic functions
//===----------------------------------------------------------------------===//

/// (exp(|x|) + sign * exp(-|x|)) / 2.
template <typename T>
SPV_INLINE T combineExponentials(T x, T sign) {
  Exponential<T> e = exponential(absolute(x));
  --e.exponent;
  T half = e.round();
  return half + roughQuotient(sign * T(0.25),
                              atMost(half, powerOfTwo<T>(kPrecision<T>)));
}

template <typename T>
SPV_INLINE T cosh(T x) {
  return combineExponentials(x, T(1));
}

template <typename T>
SPV_INLINE T sinh(T x) {
  T small = x + oddTail(x, Constants<T>::kSinh);
  return withSignOf(
      select(isBelow(x, T(1)), small, combineExponentials(x, T(-1))), x);
}

template <typename T>
SPV_INLINE T tanh(T x) {
  T small = x + oddTail(x, Constants<T>::kTanh);
  Exponential<T> e = exponential(atMost(2 * absolute(x), T(kPrecision<T>)));
  T power = powerOfTwo<T>(e.exponent);
  T large = 1 - roughQuotient(T(2), mad(e.tail, power, power + 1));
  return withSignOf(select(isBelow(x, T(0.625)), small, large), x);
}

/// From here on, 1 is lost beside the square.
template <typename T>
constexpr T kHuge = powerOfTwo<T>(kPrecision<T> / 2 + 2);

/// log(2 x) if x is huge, and else log(1 + excess).
template <typename T>
SPV_INLINE T logOfSumWithRoot(T x, T excess) {
  bool isHuge = !isBelow(x, kHuge<T>);
  return log1p(select(isHuge, x - 1, excess)) +
         select(isHuge, Constants<T>::kLogOf2.high, T(0));
}

template <typename T>
SPV_INLINE T asinh(T x) {
  T size = absolute(x), square = x * x;
  T excess = size + roughQuotient(square, 1 + rootPair(1 + square).round());
  return withSignOf(logOfSumWithRoot(size, excess), x);
}

template <typename T>
SPV_INLINE T acosh(T x) {
  T rise = x - 1;
  Pair<T> root = rootPair(mad(rise, rise, 2 * rise));
  T result = logOfSumWithRoot(x, root.high + (rise + root.low));
  return select(hasSign(x) || isBelow(x, T(1)), kNaN<T>, result);
}

template <typename T>
SPV_INLINE T atanh(T x) {
  T size = absolute(x);
  T ratio = (Pair<T>{2 * size} / orderedSum(T(1), -size)).round();
  T special = select(exceeds(x, T(1)), kNaN<T>, kInfinity<T>);
  T result = select(isBelow(x, T(1)), T(0.5) * log1p(ratio), special);
  return select(isBelow(x, 1 / kHuge<T>), x, withSignOf(result, x));
}

} // namespace spvlib

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_EXPONENTIAL_H
