//===- Special.h - The error function and the gamma function ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_SPECIAL_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_SPECIAL_H

#include "Power.h"
#include "Trigonometric.h"

namespace spvlib {

template <typename T>
SPV_INLINE T erfBelowOne(T x) {
  return x * (1 + polynomial(x * x, Constants<T>::kErfSmall));
}

template <typename T>
SPV_INLINE T erf(T x) {
  // Where erf reaches one.
  constexpr T kEnd = kIsFloat<T> ? 4 : 6;
  T beyondOne = lesser(absolute(x), kEnd) - 1;
  T exponent = polynomial(beyondOne, Constants<T>::kErfLarge), large;
  if constexpr (kIsFloat<T>)
    large = 1 - roughExp2(exponent);
  else
    large = 1 - exp2(exponent);
  return select(absolute(x) >= 1, withSignOf(large, x), erfBelowOne(x));
}

template <typename T>
SPV_INLINE T erfc(T x) {
  // Where erfc reaches zero.
  constexpr T kEnd = kIsFloat<T> ? 10.2 : 27.3;
  T size = atMost(absolute(x), kEnd);
  T inverse = closeInverse(size + 2);
  T factor = polynomial((size - 2) * inverse, Constants<T>::kErfc) * inverse;
  Pair<T> square = exactProduct(size, size);
  Exponential<T> e = exponential(-square.high, -square.low);
  T tail = scaleNearOne(mad(e.tail, factor, factor), e.exponent);
  return select(size < T(0.5), 1 - erfBelowOne(x),
                select(hasSign(x), 2 - tail, tail));
}

/// Zero or a negative integer, infinity included.
template <typename T>
SPV_INLINE bool isPoleOfGamma(T x) {
  return isZero(x) || (hasSign(x) && !isBelow(x, T(1)) && (roundDown(x) == x));
}

/// The second result of lgamma_r.
template <typename T>
SPV_INLINE int signOfGamma(T x) {
  T whole = roundDown(atMost(x, T(-0.5))) * T(0.5);
  int sign = select(hasSign(x) && (roundDown(whole) != whole), -1, 1);
  return select(isPoleOfGamma(x) || isNaN(x), 0, sign);
}

/// exp(high + low). Takes pairs that have overflowed too, whose lower part
/// means nothing.
template <typename T>
SPV_INLINE T expOfSum(T high, T low) {
  bool isInRange = !(absolute(high) > kNaturalLimit<T>);
  return exponential(
             select(isInRange, high, withSignOf(kNaturalLimit<T>, high)),
             select(isInRange, low, T(0)))
      .round();
}

/// The logarithm of a positive regular number, with ten more bits.
template <typename T>
SPV_INLINE Pair<T> logPair(T x) {
  using C = Constants<T>;
  NearOne parts = NearOne<T>::ofRegular(x);
  Pair<T> ratio =
      normalize(Pair<T>{parts.offset} / orderedSum(T(2), parts.offset));
  Pair<T> square = ratio * ratio;
  Pair<T> factor =
      orderedSum(2 * C::kOneThird.high,
                 mad(square.high, polynomial(square.high, C::kLogRatio),
                     2 * C::kOneThird.low));
  Pair<T> whole = orderedSum(parts.getExponent() * C::kSplitLogOf2[0],
                             parts.getExponent() * C::kSplitLogOf2[1]);
  return normalize(whole + (scale(ratio, T(2)) + ratio * square * factor));
}

template <typename T>
SPV_INLINE Pair<T> logPair(Pair<T> x) {
  Pair<T> result = logPair(x.high);
  result.low += select(isZero(x.low), T(0), roughQuotient(x.low, x.high));
  return result;
}

/// log |gamma(x)| by Stirling's formula, for a regular x that is no pole. Small
/// arguments move up by gamma(x + 1) = x gamma(x), and negative ones reflect by
/// gamma(x) gamma(-x) = -pi / (x sin(pi x)).
template <typename T>
SPV_INLINE Pair<T> logGamma(T x) {
  using C = Constants<T>;
  // Near zero gamma(x) is 1 / x, for which a pair could underflow.
  bool isTiny = isBelow(x, powerOfTwo<T>(-kPrecision<T> - 4));
  bool reflects = hasSign(x) && !isTiny;
  T size = clearSign(x);

  Pair<T> z = {size}, product = {1};
#pragma clang loop unroll(disable)
  for (T steps = 1; z.high < 8; ++steps) {
    product = normalize(product * z);
    z = exactSum(size, steps);
  }
  if (reflects)
    product = normalize(product / exactProduct(size, absolute(sinpi(x))));

  T inverse = roughQuotient(T(1), z.high);
  T series = inverse * polynomial(inverse * inverse, C::kStirling);
  Pair<T> sum = (z - Pair<T>{0.5}) * logPair(z) - z + C::kLogOfRootOf2Pi +
                Pair<T>{series};
  sum = select(isTiny, Pair<T>{0}, sum) -
        logPair(select(isTiny, Pair<T>{size}, product));
  return normalize(select(reflects, C::kLogOfPi - sum, sum));
}

template <typename T>
SPV_INLINE T tgamma(T x) {
  // Far beyond overflow, but not so far that a pair overflows.
  Pair<T> logarithm = logGamma(atMost(x, T(1000)));
  T result =
      negateIf(signOfGamma(x) < 0, expOfSum(logarithm.high, logarithm.low));
  result = select(isPoleOfGamma(x) || isNaN(x), kNaN<T>, result);
  return select(isZero(x), withSignOf(kInfinity<T>, x), result);
}

template <typename T>
SPV_INLINE T lgamma(T x) {
  using C = Constants<T>;
  if (isPoleOfGamma(x) || !isFinite(x))
    return select(isNaN(x), x, kInfinity<T>);
  // At its zeros the formula would cancel. Adding zero makes them positive.
  if (isBelow(x - 1, T(0.25)))
    return (x - 1) * polynomial(x - 1, C::kLogGammaAt1) + 0;
  if (isBelow(x - 2, T(0.25)))
    return (x - 2) * polynomial(x - 2, C::kLogGammaAt2);
  if (x > powerOfTwo<T>(kPrecision<T> + 4))
    return x * (log(x) - 1);
  return logGamma(x).high;
}

} // namespace spvlib

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_SPECIAL_H
