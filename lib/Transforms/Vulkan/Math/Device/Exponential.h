//===- Exponential.h - Exponentials and logarithms --------------*- C++ -*-===//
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

/// What `scaleNearOne` adds to its exponent.
template <typename T>
constexpr int kTwoBiases = 2 * kBias<T>;

/// x * 2^exponent, for an x near one. Each of two factors takes half of the
/// exponent, and only the second product can round.
template <typename T>
SPV_INLINE T scaleNearOne(T x, int exponent) {
  constexpr int kShift = kTopFraction<T>;
  unsigned both = exponent + kTwoBiases<T>;
  unsigned first = (both << (kShift - 1)) & ~0U << kShift;
  return x * fromTopWord<T>(first) * fromTopWord<T>((both << kShift) - first);
}

/// Splits base^x into 2^exponent * base^rest.
template <typename T>
struct ReducedExponent {
  /// Only the exponent is limited from above. The rest then grows instead,
  /// which gives an infinity too, and passes a NaN on.
  SPV_INLINE ReducedExponent(T x, T log2OfBase)
      : rest(atLeast(x, -kExponentLimit<T> / log2OfBase)),
        exponent(lesser(rest, kExponentLimit<T> / log2OfBase), log2OfBase,
                 kTwoBiases<T>) {}

  /// Takes off the exponent, given the logarithm of two in the base.
  SPV_INLINE void subtract(T logOf2) {
    rest = mad(exponent.value, -logOf2, rest);
  }
  SPV_INLINE void subtract(const T (&logOf2)[2]) {
    subtract(logOf2[0]);
    subtract(logOf2[1]);
  }

  /// base^x, given that base^rest = 1 + rest P(rest).
  template <int Count>
  SPV_INLINE T raise(const T (&coefficients)[Count]) const {
    return scaleNearOne(mad(rest, polynomial(rest, coefficients), T(1)),
                        exponent.integer);
  }

  T rest;
  NearestInteger<T> exponent;
};

template <typename T>
SPV_INLINE T exp(T x) {
  ReducedExponent<T> reduced(x, Constants<T>::kLog2OfE.high);
  reduced.subtract(Constants<T>::kSplitLogOf2);
  return reduced.raise(Constants<T>::kPowerOfE);
}

template <typename T>
SPV_INLINE T exp2(T x) {
  ReducedExponent<T> reduced(x, T(1));
  reduced.subtract(T(1));
  return reduced.raise(Constants<T>::kPowerOf2);
}

template <typename T>
SPV_INLINE T exp10(T x) {
  ReducedExponent<T> reduced(x, Constants<T>::kLog2Of10.high);
  reduced.subtract(Constants<T>::kSplitLog10Of2);
  return reduced.raise(Constants<T>::kPowerOf10);
}

/// An exponential as (1 + tail) * 2^exponent. It is more accurate than `exp`,
/// for the functions that go on to compute with it.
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

/// For a `high` whose exponent is within `kExponentLimit`. A `low` of -0 costs
/// nothing, since adding it changes no number.
template <typename T>
SPV_INLINE Exponential<T> exponential(T high, T low = -T(0)) {
  using C = Constants<T>;
  NearestInteger k(high, C::kLog2OfE.high, kTwoBiases<T>);
  return {k.integer, mad(k.value, -C::kSplitLogOf2[0], high),
          low - k.value * C::kSplitLogOf2[1]};
}

/// exp(x) is infinite or zero well before this magnitude.
template <typename T>
constexpr T kNaturalLimit = kExponentLimit<T> * Constants<T>::kLogOf2.high;

template <typename T>
SPV_INLINE T expm1(T x) {
  Exponential<T> e =
      exponential(atMost(atLeast(x, -T(kPrecision<T>)), kNaturalLimit<T>));
  // The factor is left for last where it could overflow.
  int exponent = atMost(e.exponent, 2 * kPrecision<T>);
  T power = powerOfTwo<T>(exponent);
  T result =
      mad(e.tail, power, power - 1) * powerOfTwo<T>(e.exponent - exponent);
  return withSignOf(result, x);
}

//===----------------------------------------------------------------------===//
// Logarithms
//===----------------------------------------------------------------------===//

enum class Base { E, Two, Ten };

/// A positive number as mantissa * 2^exponent, with a mantissa from sqrt(1/2)
/// to sqrt(2).
template <typename T>
struct NearOne {
  /// What one is worth in `steps`, which are left where the format has them.
  static constexpr T kStep = 1 << kTopFraction<T>;

  /// For a normal number.
  SPV_INLINE explicit NearOne(T x) {
    unsigned word = getTopWord(x);
    unsigned field =
        (word - getTopWord(T(0.70710678))) & ~0U << kTopFraction<T>;
    mantissa = withTopWord(x, word - field);
    offset = mantissa - 1;
    steps = T(int(field));
  }

  /// Takes a denormal too, which is a count of the smallest number.
  SPV_INLINE static NearOne ofRegular(T x) {
    bool isDenormal = getTopWord(x) < 1U << kTopFraction<T>;
    NearOne parts(select(isDenormal, T(SignedBits<T>(toBits(x))), x));
    constexpr T kSmallest = (1 - kBias<T> - kFraction<T>)*kStep;
    parts.steps = select(isDenormal, parts.steps + kSmallest, parts.steps);
    return parts;
  }

  SPV_INLINE T getExponent() const { return steps * (1 / kStep); }
  /// exponent * factor + addend.
  SPV_INLINE T addExponent(T factor, T addend) const {
    return mad(steps, factor / kStep, addend);
  }

  template <Base LogBase>
  SPV_INLINE T getLog() const {
    using C = Constants<T>;
    // log(mantissa) = offset + offset * slope.
    T slope = offset * polynomial(offset, C::kLog);
    if constexpr (LogBase == Base::E)
      return addExponent(C::kLogOf2.high, mad(offset, slope, offset));
    if constexpr (LogBase == Base::Two) {
      // Adding the offset last leaves a smaller product to round.
      constexpr T kExcess = (C::kLog2OfE.high - 1) + C::kLog2OfE.low;
      return addExponent(
          1, mad(offset, mad(slope, C::kLog2OfE.high, kExcess), offset));
    }
    constexpr Pair<T> kFactor = C::kLog10OfE;
    T small = addExponent(C::kSplitLog10Of2[1],
                          offset * mad(slope, kFactor.high, kFactor.low));
    return addExponent(C::kSplitLog10Of2[0], mad(offset, kFactor.high, small));
  }

  /// The offset is the mantissa less one.
  T mantissa, offset, steps;
};

template <Base LogBase, typename T>
SPV_SHARED T logOfAnything(T x) {
  if (isPositiveRegular(x))
    return NearOne<T>::ofRegular(x).template getLog<LogBase>();
  return select(isZero(x), -kInfinity<T>, select(hasSign(x), kNaN<T>, x));
}

template <Base LogBase, typename T>
SPV_INLINE T logarithm(T x) {
  if (isPositiveNormal(x))
    return NearOne(x).template getLog<LogBase>();
  return logOfAnything<LogBase>(x);
}

template <typename T>
SPV_INLINE T log(T x) {
  return logarithm<Base::E>(x);
}
template <typename T>
SPV_INLINE T log2(T x) {
  return logarithm<Base::Two>(x);
}
template <typename T>
SPV_INLINE T log10(T x) {
  return logarithm<Base::Ten>(x);
}

template <typename T>
SPV_SHARED T log1p(T x) {
  using C = Constants<T>;
  T sum = 1 + x;
  if (!isBetweenPowers(sum, -kPrecision<T>, kBias<T> - 2))
    return logOfAnything<Base::E>(sum);
  // 1 + x = (1 + offset) * 2^exponent. With a first factor from 0.75 to 1.5,
  // the offset comes from x without rounding, until the 1 no longer matters.
  unsigned field =
      (getTopWord(sum) - getTopWord(T(0.75))) & ~0U << kTopFraction<T>;
  T scale = fromTopWord<T>(getTopWord(T(1)) - field);
  T offset = mad(x, scale, scale - 1);
  T tail = offset * offset * polynomial(offset, C::kLogOfOnePlus);
  T steps = T(int(field));
  constexpr T kStep = NearOne<T>::kStep;
  T small = offset + mad(steps, C::kSplitLogOf2[1] / kStep, tail);
  return withSignOf(mad(steps, C::kSplitLogOf2[0] / kStep, small), x);
}

//===----------------------------------------------------------------------===//
// Hyperbolic functions
//===----------------------------------------------------------------------===//

/// (exp(|x|) + sign * exp(-|x|)) / 2.
template <typename T>
SPV_INLINE T combineExponentials(T x, T sign) {
  Exponential<T> e = exponential(atMost(absolute(x), kNaturalLimit<T>));
  --e.exponent;
  T half = e.round();
  return half + roughQuotient(sign * T(0.25),
                              lesser(half, powerOfTwo<T>(kPrecision<T>)));
}

template <typename T>
SPV_INLINE T cosh(T x) {
  return combineExponentials(x, T(1));
}

template <typename T>
SPV_INLINE T sinh(T x) {
  T small = oddPolynomial(x, Constants<T>::kSinh);
  return withSignOf(
      select(absolute(x) >= 1, combineExponentials(x, T(-1)), small), x);
}

template <typename T>
SPV_INLINE T tanh(T x) {
  using C = Constants<T>;
  T size = lesser(absolute(x), T(kPrecision<T>) / 2), sum;
  if constexpr (kIsFloat<T>) {
    sum = roughExp2(size * (2 * C::kLog2OfE.high)) + 1;
  } else {
    Exponential<T> e = exponential(2 * size);
    T power = powerOfTwo<T>(e.exponent);
    sum = mad(e.tail, power, power + 1);
  }
  // The polynomial goes on until the error of the exponential matters little.
  T large = mad(roughQuotient(T(1), sum), T(-2), T(1));
  return withSignOf(
      select(absolute(x) >= C::kEndOfTanh, large, oddPolynomial(x, C::kTanh)),
      x);
}

/// From here on, 1 is lost beside the square.
template <typename T>
constexpr T kHuge = powerOfTwo<T>(kPrecision<T> / 2 + 2);

/// log(2 x) if x is huge, and else log(1 + excess).
template <typename T>
SPV_INLINE T logOfSumWithRoot(T x, T excess) {
  bool isHuge = !(x < kHuge<T>);
  return log1p(select(isHuge, x - 1, excess)) +
         select(isHuge, Constants<T>::kLogOf2.high, T(0));
}

template <typename T>
SPV_INLINE T asinh(T x) {
  T size = absolute(x), square = x * x;
  T excess = size + roughQuotient(square, 1 + closeRoot(1 + square));
  return withSignOf(logOfSumWithRoot(size, excess), x);
}

template <typename T>
SPV_INLINE T acosh(T x) {
  T rise = x - 1;
  T root = closeRootOrZero(mad(rise, rise, 2 * rise));
  return select(x < 1, kNaN<T>, logOfSumWithRoot(x, rise + root));
}

template <typename T>
SPV_INLINE T atanh(T x) {
  // (1 + x) / (1 - x) = 1 + 2 x + 2 x^2 / (1 - x).
  T size = absolute(x), twice = 2 * size;
  T excess = mad(twice, size * closeInverse(1 - size), twice);
  T special = select(size == 1, kInfinity<T>, kNaN<T>);
  return withSignOf(select(size < 1, T(0.5) * log1p(excess), special), x);
}

} // namespace spvlib

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_EXPONENTIAL_H
