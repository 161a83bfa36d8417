//===- Exact.h - The functions that are correctly rounded -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// They give the same bits on every device, whatever it does with denormals.
//
// The general methods compute in integers. Division and the square root start
// from the device's estimate, whose residual is small, so wrapping arithmetic
// gives it exactly. For moderate arguments there are shorter methods in floats.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_EXACT_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_EXACT_H

#include "Float.h"

namespace spvlib {

/// Shifts right by any amount, and sets the last bit if a one was lost.
template <typename Integer>
SPV_INLINE Integer shiftSticky(Integer bits, int amount) {
  amount = atMost(amount, int(8 * sizeof(Integer)) - 1);
  Integer kept = bits >> amount;
  return kept | Integer(kept << amount != bits);
}

/// The hidden bit, and any carry from rounding, add themselves to the exponent.
template <typename T>
SPV_INLINE T packNormal(int exponent, Bits<T> significand) {
  return fromBits<T>(Bits<T>(exponent + kBias<T> - 1) * kHiddenBit<T> +
                     significand);
}

/// Rounds to nearest even. `extended` is a significand as in `Unpacked`,
/// followed by a rounding bit and a sticky bit.
template <typename T>
SPV_INLINE T pack(bool negative, int exponent, Bits<T> extended) {
  int raised = atLeast(exponent, 1 - kBias<T>);
  extended = shiftSticky(extended, raised - exponent);
  Bits<T> rounded = (extended + 1 + ((extended >> 2) & 1)) >> 2;
  Bits<T> bits = toBits(packNormal<T>(atMost(raised, kBias<T> + 1), rounded));
  return negateIf(negative, fromBits<T>(atMost(bits, kInfinityBits<T>)));
}

template <typename T>
SPV_SHARED T scaleAnything(T x, int exponent) {
  Unpacked<T> parts(x);
  exponent = atMost(atLeast(exponent, -4 * kBias<T>), 4 * kBias<T>);
  T scaled =
      pack<T>(hasSign(x), parts.exponent + exponent, parts.significand << 2);
  return select(isRegular(x), scaled, x);
}

template <typename T>
SPV_INLINE T ldexp(T x, int exponent) {
  constexpr unsigned kNormalExponents = 2 * kBias<T>;
  unsigned word = getTopWord(x);
  unsigned aboveLowest = ((word & ~kTopSignBit) >> kTopFraction<T>)-1;
  if (atLeast(aboveLowest, aboveLowest + exponent) >= kNormalExponents)
    return scaleAnything(x, exponent);
  return withTopWord(x, word + (unsigned(exponent) << kTopFraction<T>));
}

template <typename T>
SPV_INLINE int ilogb(T x) {
  int special = select(isZero(x), -__INT_MAX__ - 1, __INT_MAX__);
  return select(isRegular(x), Unpacked<T>(x).exponent, special);
}

template <typename T>
SPV_INLINE T logb(T x) {
  T special = select(isZero(x), -kInfinity<T>, absolute(x));
  return select(isRegular(x), T(Unpacked<T>(x).exponent), special);
}

/// The quotient of two magnitudes, cut off after the rounding bit.
template <typename T>
struct Quotient {
  SPV_INLINE Quotient(Unpacked<T> a, Unpacked<T> b) {
    using Signed = SignedBits<T>;
    bool isLess = a.significand < b.significand;
    exponent = a.exponent - b.exponent - isLess;
    Bits<T> dividend = a.significand << isLess;
    T inverse = roughQuotient(T(2), b.getMantissa());
    bits = Signed(T(Signed(dividend)) * inverse);

    auto getRest = [&] {
      return Signed(dividend * 2 * kHiddenBit<T> - bits * b.significand);
    };
    // Rounding this step to nearest leaves the quotient at most one too high.
    bits +=
        NearestInteger(T(getRest()), inverse / T(2 * kHiddenBit<T>)).integer;
    Signed rest = getRest();
    bits -= rest < 0;
    isInexact = rest != 0;
  }

  int exponent;
  Bits<T> bits;
  bool isInexact;
};

template <typename T>
SPV_SHARED T divideAnything(T x, T y) {
  bool negative = hasSign(x) != hasSign(y);
  bool tooLarge = !isFinite(x) || isZero(y);
  bool tooSmall = isZero(x) || !isFinite(y);
  if (tooLarge || tooSmall)
    return select((tooLarge && tooSmall) || isNaN(x) || isNaN(y), kNaN<T>,
                  negateIf(negative, select(tooLarge, kInfinity<T>, T(0))));
  Quotient<T> quotient{Unpacked(x), Unpacked(y)};
  return pack<T>(negative, quotient.exponent,
                 quotient.bits << 1 | quotient.isInexact);
}

/// For OpenCL, where a driver may fuse the steps of `divide`.
template <typename T>
SPV_INLINE T divideInIntegers(T x, T y) {
  Unpacked<T> a(x, /*isNormal=*/true), b(y, /*isNormal=*/true);
  auto isModerate = [](int exponent) {
    return unsigned(exponent + kBias<T> / 2) < kBias<T> - 1;
  };
  if (!isModerate(a.exponent) || !isModerate(b.exponent))
    return divideAnything(x, y);
  // The quotient is normal, and so never a tie.
  Quotient<T> quotient(a, b);
  return negateIf(hasSign(x) != hasSign(y),
                  packNormal<T>(quotient.exponent, (quotient.bits + 1) >> 1));
}

/// Rounds `estimate + correction * factor`, for a power of two as the factor
/// and a correction whose last four bits may be wrong. Rounding is monotonic,
/// so if both ends of that interval round to one number, the true sum does too.
/// They seldom differ, since the correction is tiny beside the estimate.
template <typename T>
struct Rounding {
  SPV_INLINE Rounding(T estimate, T correction, T factor = 1) {
    constexpr T kSlack = powerOfTwo<T>(4 - kPrecision<T>);
    result = mad(correction, factor * (1 + kSlack), estimate);
    isCertain = result == mad(correction, factor * (1 - kSlack), estimate);
  }

  T result;
  bool isCertain;
};

// In the residuals of the estimates below, all products are exact, and only the
// last sum rounds.

SPV_INLINE Rounding<float> roundQuotient(float x, float y) {
  float inverse = roughQuotient(1.0F, y), quotient = x * inverse;
  // Rounding this half to nearest keeps the second sum within 24 bits.
  float q1 = keepBits(fromBits<float>(toBits(quotient) + (1 << 11)), 12);
  float q0 = quotient - q1, y1 = keepBits(y, 12), y0 = y - y1;
  float rest = mad(-q0, y0, mad(-q0, y1, mad(-q1, y0, mad(-q1, y1, x))));
  return {quotient, rest * inverse};
}

SPV_INLINE Rounding<double> roundQuotient(double x, double y) {
  double quotient = fromTopWord<double>(getTopWord(x * estimateInverse(y)));
  double y1 = fromTopWord<double>(getTopWord(y)), y0 = y - y1;
  double rest = mad(-quotient, y0, mad(-quotient, y1, x));
  return {quotient, roughQuotient(rest, y)};
}

/// With such operands, nothing that matters to a quotient underflows.
template <typename T>
SPV_INLINE bool isPlainOperand(T x) {
  return isSizeBetweenPowers(x, -2 * kBias<T> / 5, 2 * kBias<T> / 5);
}

template <typename T>
SPV_INLINE T divide(T x, T y) {
  Rounding<T> quotient = roundQuotient(x, y);
  if (allOf(quotient.isCertain, isPlainOperand(x), isPlainOperand(y)))
    return quotient.result;
  return divideAnything(x, y);
}

SPV_INLINE Rounding<float> roundInverse(float x) {
  return roundQuotient(1.0F, x);
}

SPV_INLINE Rounding<double> roundInverse(double x) {
  double estimate = estimateInverse(x);
  double x1 = fromTopWord<double>(getTopWord(x)), x0 = x - x1;
  double error = mad(-estimate, x0, mad(-estimate, x1, 1.0));
  // The series of 1 / (1 - error).
  return {estimate, estimate * mad(error, mad(error, error, error), error)};
}

template <typename T>
SPV_INLINE T reciprocal(T x) {
  Rounding<T> inverse = roundInverse(x);
  if (allOf(inverse.isCertain, isPlainOperand(x)))
    return inverse.result;
  return divideAnything(T(1), x);
}

/// A positive number as `mantissa * 4^exponent`, with a mantissa from 1 to 4.
template <typename T>
struct Radicand {
  SPV_INLINE explicit Radicand(T x) {
    Unpacked<T> parts(x);
    int odd = parts.exponent & 1;
    significand = parts.significand << odd;
    mantissa = parts.getMantissa() * select(odd, T(2), T(1));
    exponent = parts.exponent >> 1;
  }

  Bits<T> significand;
  T mantissa;
  int exponent;
};

template <typename T>
SPV_SHARED T sqrtInIntegers(T x) {
  using Signed = SignedBits<T>;
  if (!isPositiveRegular(x))
    return select(hasSign(x) && !isZero(x), kNaN<T>, x);
  Radicand<T> parts(x);
  T inverse = roughInverseRoot(parts.mantissa);
  Bits<T> root = Signed(parts.mantissa * inverse * T(kHiddenBit<T>));
  auto getRest = [&] {
    return Signed(parts.significand * kHiddenBit<T> - root * root);
  };
  root += int(roundDown(T(getRest()) * (inverse / T(2 * kHiddenBit<T>))));
  // The square of root + 1/2 is no integer, so there is no tie.
  root += getRest() > Signed(root);
  return packNormal<T>(parts.exponent, root);
}

SPV_INLINE Rounding<float> roundRoot(float x) {
  float inverse = roughInverseRoot(x), root = x * inverse;
  float r1 = keepBits(root, 12), r0 = root - r1;
  float rest = mad(-r0, r0, mad(-2 * r1, r0, mad(-r1, r1, x)));
  return {root, rest * inverse, 0.5};
}

SPV_INLINE Rounding<double> roundRoot(double x) {
  double inverse = estimateInverseRoot(x);
  double root = fromTopWord<double>(getTopWord(x * inverse));
  double half =
      fromTopWord<double>(getTopWord(inverse) - (1 << kTopFraction<double>));
  // Solves correction * (2 root + correction) = rest. Each step gains 19 bits.
  double rest = mad(-root, root, x), correction = rest * half;
  auto improve = [&](double last) {
    return mad(mad(-last, mad(2.0, root, last), rest), half, last);
  };
  return {root, improve(improve(correction))};
}

template <typename T>
SPV_INLINE T sqrt(T x) {
  Rounding<T> root = roundRoot(x);
  if (allOf(root.isCertain, isPlainRadicand(x)))
    return root.result;
  return sqrtInIntegers(x);
}

/// For a source that allows OpenCL's 3 ULP.
template <typename T>
SPV_INLINE T closeSqrt(T x) {
  return isPlainRadicand(x) ? closeRoot(x) : sqrtInIntegers(x);
}

/// The fma where a factor is zero or an operand is not finite.
template <typename T>
SPV_INLINE T fmaOfSpecialValues(T x, T y, T z) {
  bool negative = hasSign(x) != hasSign(y);
  bool isHuge = !isFinite(x) || !isFinite(y);
  bool isInvalid = isNaN(x) || isNaN(y) || isNaN(z) || isZero(x) || isZero(y) ||
                   (isInfinite(z) && hasSign(z) != negative);
  T huge = select(isInvalid, kNaN<T>, negateIf(negative, kInfinity<T>));
  T zero = negateIf(negative && hasSign(z), T(0));
  return select(isHuge, huge, select(isZero(z), zero, z));
}

template <typename T>
SPV_INLINE T fma(T x, T y, T z) {
  using Wide = typename Format<T>::DoubleBits;
  if (!isRegular(x) || !isRegular(y) || !isFinite(z))
    return fmaOfSpecialValues(x, y, z);

  // Both terms get their units at bit kPoint, with room above for the sum. A
  // shift that loses bits leaves too small a term to cancel the other.
  constexpr int kPoint = 2 * kWidth<T> - 4;
  Unpacked<T> a(x), b(y), c(z);
  Wide product = Wide(a.significand) * b.significand
                 << (kPoint - 2 * kFraction<T>);
  Wide addend = Wide(select<Bits<T>>(isZero(z), 0, c.significand))
                << (kPoint - kFraction<T>);
  int exponent = a.exponent + b.exponent;
  int excess = select(isZero(z), 0, c.exponent - exponent);
  bool productIsNegative = hasSign(x) != hasSign(y);

  bool addendLeads = excess > 0;
  Wide first = select(addendLeads, addend, product);
  Wide second =
      shiftSticky(select(addendLeads, product, addend), __builtin_abs(excess));
  bool subtracts = productIsNegative != hasSign(z);
  bool flips = subtracts && (first < second);
  Wide sum = first + select(subtracts, -second, second);
  sum = select(flips, -sum, sum);
  bool negative = select(addendLeads, hasSign(z), productIsNegative) != flips;

  int zeros = __builtin_clzg(sum | 1);
  Wide extended = shiftSticky(sum << zeros, 2 * kWidth<T> - kPrecision<T> - 2);
  exponent += atLeast(excess, 0) + (2 * kWidth<T> - 1 - zeros) - kPoint;
  return select(sum == 0, T(0), pack<T>(negative, exponent, Bits<T>(extended)));
}

/// |x| = quotient * |y| + rest, by long division.
template <typename T>
struct LongDivision {
  SPV_INLINE LongDivision(T x, T y, bool toNearest) {
    Unpacked<T> a(x), b(y);
    if (!isRegular(x) || !isRegular(y) || a.exponent < b.exponent - 1) {
      rest = select(!isFinite(x) || isNaN(y) || isZero(y), kNaN<T>, x);
      return;
    }

    // Counting in half units of y takes in an x from |y| / 2 to |y|.
    Bits<T> remainder = a.significand, divisor = 2 * b.significand;
    constexpr int kStep = kWidth<T> - kPrecision<T> - 1;
#pragma clang loop unroll(disable)
    for (int left = a.exponent - b.exponent + 1; left > 0; left -= kStep) {
      int step = atMost(left, kStep);
      remainder <<= step;
      Bits<T> digit = remainder / divisor;
      remainder -= digit * divisor;
      quotient = (quotient << step) + unsigned(digit);
    }
    bool roundsUp = toNearest && (2 * remainder + (quotient & 1) > divisor);
    quotient += roundsUp;
    T count =
        T(SignedBits<T>(select(roundsUp, divisor - remainder, remainder)));
    rest = negateIf(hasSign(x) != (roundsUp && !isZero(count)),
                    scaleAnything(count, b.exponent - kPrecision<T>));
  }

  /// With the sign that it has for x.
  T rest;
  /// Only its low bits.
  unsigned quotient = 0;
};

template <typename T>
SPV_SHARED T fmodOfAnything(T x, T y) {
  return LongDivision(x, y, /*toNearest=*/false).rest;
}

template <typename T>
SPV_INLINE T fmod(T x, T y) {
  constexpr int kHalf = kPrecision<T> / 2;
  T size = absolute(x), divisor = absolute(y);
  T inverse = roughQuotient(T(1), divisor);
  NearestInteger quotient(size, inverse);
  // With a short quotient, each of the steps below is exact.
  if (!allOf(isBetweenPowers(divisor, kLowestExactProduct<T>, kBias<T> - kHalf),
             quotient.value < powerOfTwo<T>(kHalf - 2)))
    return fmodOfAnything(x, y);
  T high = keepBits(divisor, kPrecision<T> - kHalf + 2);
  T rest =
      mad(-quotient.value, divisor - high, mad(-quotient.value, high, size));
  rest = select(rest < 0, rest + divisor, rest);
  return withSignOf(select(size < divisor, x, rest), x);
}

template <typename T>
SPV_INLINE T remainder(T x, T y) {
  return LongDivision(x, y, /*toNearest=*/true).rest;
}

/// The second result of remquo.
template <typename T>
SPV_INLINE int remquo(T x, T y) {
  int low = int(LongDivision(x, y, /*toNearest=*/true).quotient & 127);
  return select(hasSign(x) != hasSign(y), -low, low);
}

} // namespace spvlib

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_EXACT_H
