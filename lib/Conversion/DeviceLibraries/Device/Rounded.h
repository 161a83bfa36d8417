//===- Rounded.h - Arithmetic in any rounding mode --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// SPIR-V has no rounding mode for a single operation. These functions compute
// in integers, so they keep denormals on any device.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_DEVICE_ROUNDED_H
#define SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_DEVICE_ROUNDED_H

#include "Basics.h"

namespace spvlib {

/// These have the numbers of llvm::RoundingMode.
enum Rounding { kTowardZero, kToNearest, kUpward, kDownward };

template <typename T>
using Wide = typename Format<T>::WideBits;
template <typename T>
constexpr int kWidth = 8 * sizeof(T);
template <typename T>
constexpr Bits<T> kSignBit = Bits<T>(1) << (kWidth<T> - 1);
template <typename T>
constexpr Bits<T> kHiddenBit = Bits<T>(1) << (kPrecision<T> - 1);
template <typename T>
constexpr Bits<T> kInfinityBits = kSignBit<T> - kHiddenBit<T>;
/// The exponent of the smallest denormal.
template <typename T>
constexpr int kLeastExponent = kIsFloat<T> ? -149 : -1074;

/// The number digits * 2^exponent, with a sign.
template <typename T>
struct Number {
  bool isNegative;
  Wide<T> digits;
  int exponent;
};

template <typename T>
Bits<T> getMagnitude(T x) {
  return toBits(x) & ~kSignBit<T>;
}

template <typename T>
bool isFinite(T x) {
  return getMagnitude(x) < kInfinityBits<T>;
}

/// Whether `x` is finite and not zero.
template <typename T>
bool isRegular(T x) {
  return getMagnitude(x) - 1 < kInfinityBits<T> - 1;
}

/// 1 in place of a regular number, so that a denormal meets a zero or an
/// infinity as any other does.
template <typename T>
T keepOnlySign(T x) {
  return isRegular(x) ? copysign(T(1), x) : x;
}

/// A regular number, with just kPrecision digits.
template <typename T>
Number<T> decode(T x) {
  Bits<T> magnitude = getMagnitude(x);
  int field = magnitude >> (kPrecision<T> - 1);
  Bits<T> digits =
      field ? (magnitude & (kHiddenBit<T> - 1)) | kHiddenBit<T> : magnitude;
  int shift = __builtin_clzg(digits) - (kWidth<T> - kPrecision<T>);
  return {toBits(x) != magnitude, digits << shift,
          (field ? field - 1 : 0) + kLeastExponent<T> - shift};
}

/// Sets the lowest bit if any that was set is shifted out.
template <typename Integer>
Integer shiftOut(Integer digits, int shift) {
  if (shift >= int(8 * sizeof(Integer)))
    return digits != 0;
  return digits >> shift | (digits >> shift << shift != digits);
}

/// Rounds a number that is not zero.
template <typename T>
T encode(Number<T> x, int mode) {
  int length = 2 * kWidth<T> - __builtin_clzg(x.digits);
  int exponent = x.exponent + length - kPrecision<T>;
  exponent = exponent < kLeastExponent<T> ? kLeastExponent<T> : exponent;
  // Two further bits tell how the rest compares with a half.
  int shift = exponent - x.exponent - 2;
  Bits<T> digits = shift > 0 ? shiftOut(x.digits, shift) : x.digits << -shift;

  bool isAway = mode == (x.isNegative ? kDownward : kUpward);
  digits += mode == kToNearest ? 1 + (digits >> 2 & 1) : isAway ? 3 : 0;
  constexpr int kFields = kInfinityBits<T> / kHiddenBit<T>;
  int field = exponent - kLeastExponent<T>;
  Bits<T> magnitude = field < kFields ? field * kHiddenBit<T> + (digits >> 2)
                                      : kInfinityBits<T>;
  if (magnitude >= kInfinityBits<T>)
    magnitude = kInfinityBits<T> - !(isAway || mode == kToNearest);
  return fromBits<T>(magnitude | (x.isNegative ? kSignBit<T> : 0));
}

template <typename T>
__attribute__((noinline)) T roundFma(T a, T b, T c, int mode) {
  T cancelled = fromBits<T>(mode == kDownward ? kSignBit<T> : 0);
  if (!isFinite(a) || !isFinite(b) || !isFinite(c))
    return keepOnlySign(a) * keepOnlySign(b) + keepOnlySign(c);
  if (!isRegular(a) || !isRegular(b)) {
    Bits<T> product = (toBits(a) ^ toBits(b)) & kSignBit<T>;
    return isRegular(c) || toBits(c) == product ? c : cancelled;
  }

  // Both terms move to the top, but for room for a carry and a sign. A term
  // then loses digits only if it is so much the smaller that few can cancel.
  constexpr int kTop = 2 * kWidth<T> - 2;
  Number<T> first = decode(a), second = decode(b);
  Number<T> sum = {first.isNegative != second.isNegative,
                   first.digits * second.digits << (kTop - 2 * kPrecision<T>),
                   first.exponent + second.exponent -
                       (kTop - 2 * kPrecision<T>)};
  if (isRegular(c)) {
    Number<T> addend = decode(c);
    addend.digits <<= kTop - kPrecision<T>;
    int gap = sum.exponent - (addend.exponent - (kTop - kPrecision<T>));
    Wide<T> own = shiftOut(sum.digits, gap < 0 ? -gap : 0);
    Wide<T> other = shiftOut(addend.digits, gap > 0 ? gap : 0);
    sum.exponent -= gap < 0 ? gap : 0;
    if (sum.isNegative == addend.isNegative) {
      sum.digits = own + other;
    } else {
      sum.digits = own > other ? own - other : other - own;
      sum.isNegative ^= other > own;
    }
  }
  return sum.digits == 0 ? cancelled : encode(sum, mode);
}

template <typename T>
T roundSum(T a, T b, int mode) {
  return roundFma(a, T(1), b, mode);
}

template <typename T>
T roundDifference(T a, T b, int mode) {
  return roundFma(b, T(-1), a, mode);
}

template <typename T>
T roundProduct(T a, T b, int mode) {
  // Adding a zero of the product's own sign changes nothing.
  return roundFma(a, b, fromBits<T>((toBits(a) ^ toBits(b)) & kSignBit<T>),
                  mode);
}

template <typename T>
T roundQuotient(T a, T b, int mode) {
  if (!isRegular(a) || !isRegular(b))
    return keepOnlySign(a) / keepOnlySign(b);
  constexpr int kDigits = kPrecision<T> + 3;
  Number<T> dividend = decode(a), divisor = decode(b);
  Bits<T> rest = dividend.digits, by = divisor.digits, quotient = 0;
  for (int digit = 0; digit < kDigits; ++digit) {
    bool fits = rest >= by;
    quotient = quotient << 1 | fits;
    rest = (fits ? rest - by : rest) << 1;
  }
  return encode<T>({dividend.isNegative != divisor.isNegative,
                    quotient << 1 | (rest != 0),
                    dividend.exponent - divisor.exponent - kDigits},
                   mode);
}

/// The root of numerator / denominator * 2^exponent, for a fraction from 1/4 to
/// below 4 and an even exponent. It finds one digit at a time, as by hand.
template <typename T>
T roundRootOfFraction(Bits<T> numerator, Bits<T> denominator, int exponent,
                      int mode) {
  constexpr int kDigits = kPrecision<T> + 3;
  Bits<T> root = 0, rest = 0;
  for (int digit = 0; digit < kDigits; ++digit) {
    // These are the fraction's next two digits.
    for (Bits<T> weight = 2; weight > 0; --weight) {
      bool fits = numerator >= weight * denominator;
      numerator -= fits ? weight * denominator : 0;
      rest = rest << 1 | fits;
    }
    numerator <<= 2;
    Bits<T> trial = root << 2 | 1;
    root = root << 1 | (rest >= trial);
    rest -= rest >= trial ? trial : 0;
  }
  return encode<T>({false, root << 1 | (rest != 0 || numerator != 0),
                    exponent / 2 - kDigits},
                   mode);
}

template <typename T>
T roundRoot(T x, int mode, bool isReciprocal) {
  if (!isRegular(x) || toBits(x) & kSignBit<T>) {
    T root = sqrt(keepOnlySign(x));
    return isReciprocal ? 1 / root : root;
  }
  Number<T> number = decode(x);
  int exponent = number.exponent + kPrecision<T> - 1;
  Bits<T> digits = Bits<T>(number.digits) << (exponent & 1);
  exponent &= ~1;
  return roundRootOfFraction<T>(isReciprocal ? kHiddenBit<T> : digits,
                                isReciprocal ? digits : kHiddenBit<T>,
                                isReciprocal ? -exponent : exponent, mode);
}

} // namespace spvlib

#endif // SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_DEVICE_ROUNDED_H
