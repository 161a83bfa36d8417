//===- Trigonometric.h - Trigonometric functions and their inverses -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_TRIGONOMETRIC_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_TRIGONOMETRIC_H

#include "Exact.h"
#include "Pair.h"

namespace spvlib {

template <typename T>
constexpr Pair<T> kHalfPi = {Constants<T>::kPi.high / 2,
                             Constants<T>::kPi.low / 2};

/// `quadrants * pi / 2 + rest`, where the rest is within pi / 4 of zero.
template <typename T>
struct Angle {
  /// The sine and cosine of the rest.
  SPV_INLINE Pair<T> getSine() const {
    return {rest.high, oddTail(rest.high, Constants<T>::kSin) + rest.low};
  }
  SPV_INLINE Pair<T> getCosine() const {
    T square = rest.high * rest.high;
    Pair<T> start = orderedSum(T(1), T(-0.5) * square);
    T small = mad(-rest.high, rest.low, start.low);
    return {start.high, mad(square * square,
                            polynomial(square, Constants<T>::kCos), small)};
  }

  /// The sine of the whole angle, turned by `more` quadrants.
  SPV_INLINE T sin(int more = 0) const {
    int turned = quadrants + more;
    return negateIf(turned & 2,
                    select(turned & 1, getCosine().round(), getSine().round()));
  }
  SPV_INLINE T tan() const {
    bool isOdd = quadrants & 1;
    Pair<T> sine = normalize(getSine()), cosine = normalize(getCosine());
    return negateIf(
        isOdd,
        (select(isOdd, cosine, sine) / select(isOdd, sine, cosine)).round());
  }

  int quadrants;
  Pair<T> rest;
};

/// The upper word of a product, from the products of half words.
template <typename Word>
SPV_INLINE Word multiplyHigh(Word a, Word b) {
  constexpr int kHalf = 4 * sizeof(Word);
  constexpr Word kLow = (Word(1) << kHalf) - 1;
  Word first = (a >> kHalf) * (b & kLow) + ((a & kLow) * (b & kLow) >> kHalf);
  Word second = (a & kLow) * (b >> kHalf) + (first & kLow);
  return (a >> kHalf) * (b >> kHalf) + (first >> kHalf) + (second >> kHalf);
}

/// A word of the bits of 2 / pi, starting `position` bits after the point.
/// Selects serve as the table, which spares each shader an array.
template <typename T>
SPV_SHARED Bits<T> getBitsOfTwoOverPi(int position) {
  int index = position >> __builtin_ctz(kWidth<T>), at = 0;
  int shift = position & (kWidth<T> - 1);
  Bits<T> first = 0, second = 0;
#pragma clang loop unroll(full)
  for (Bits<T> word : Constants<T>::kTwoOverPi) {
    first = select(index == at, word, first);
    second = select(index == at - 1, word, second);
    ++at;
  }
  return first << shift | second >> 1 >> (kWidth<T> - 1 - shift);
}

/// Payne and Hanek's reduction: earlier bits of 2 / pi would give whole turns,
/// and later ones too little to matter, so three words are enough.
template <typename T>
SPV_INLINE Angle<T> reduceLargeAngle(T x) {
  using Word = Bits<T>;
  constexpr int kBits = kWidth<T>;
  Unpacked<T> parts(x);
  int position = parts.exponent - kFraction<T> - 2;
  Word factor = parts.significand;
  Word high = getBitsOfTwoOverPi<T>(position);
  Word middle = getBitsOfTwoOverPi<T>(position + kBits);
  Word low = getBitsOfTwoOverPi<T>(position + 2 * kBits);

  Word carried = multiplyHigh(factor, low);
  high = factor * high + multiplyHigh(factor, middle);
  middle = factor * middle + carried;
  high += middle < carried;
  low *= factor;

  // The top two bits count quadrants. The rest is a signed fraction of one,
  // which is added up in half words, since floats hold those exactly.
  int quadrants = int((high + (kSignBit<T> >> 2)) >> (kBits - 2));
  constexpr int kHalf = kBits / 2;
  T unit = powerOfTwo<T>(2 - kHalf);
  Pair<T> sum = {T(int(SignedBits<T>(high << 2) >> (kHalf + 2))) * unit};
  const Word rest[] = {high << kHalf, middle, middle << kHalf, low};
#pragma clang loop unroll(full)
  for (Word word : rest) {
    unit *= powerOfTwo<T>(-kHalf);
    sum = sum + Pair<T>{T(unsigned(word >> kHalf)) * unit};
  }
  return {quadrants, normalize(sum * kHalfPi<T>)};
}

/// Reduces |x|. Below the limit, as Cody and Waite do: products with the short
/// parts of pi / 2 are exact.
template <typename T>
SPV_INLINE Angle<T> reduceAngle(T x) {
  using C = Constants<T>;
  x = absolute(x);
  if (!isBelow(x, powerOfTwo<T>(atMost(kPrecision<T> / 2, 22)))) {
    Angle<T> angle = reduceLargeAngle(x);
    angle.rest.high = select(isFinite(x), angle.rest.high, kNaN<T>);
    return angle;
  }
  NearestInteger k(x, 2 * C::kInversePi.high);
  T exact =
      mad(k.value, -C::kSplitHalfPi[1], mad(k.value, -C::kSplitHalfPi[0], x));
  Pair<T> third = orderedSum(exact, k.value * -C::kSplitHalfPi[2]);
  Pair<T> fourth = orderedSum(third.high, k.value * -C::kSplitHalfPi[3]);
  return {
      k.integer,
      {fourth.high, mad(k.value, -C::kSplitHalfPi[4], third.low + fourth.low)}};
}

/// Below this, the sine and tangent are their argument.
template <typename T>
constexpr T kTinyAngle = powerOfTwo<T>(-kPrecision<T>);

template <typename T>
SPV_SHARED T sineOfMagnitude(T x, int moreQuadrants) {
  return reduceAngle(x).sin(moreQuadrants);
}

template <typename T>
SPV_INLINE T sin(T x) {
  return negateIf(hasSign(x), sineOfMagnitude(x, 0));
}

template <typename T>
SPV_INLINE T cos(T x) {
  return sineOfMagnitude(x, 1);
}

template <typename T>
SPV_INLINE T tan(T x) {
  return select(isBelow(x, kTinyAngle<T>), x,
                negateIf(hasSign(x), reduceAngle(x).tan()));
}

/// Reduces |x| * pi. Only the last product rounds.
template <typename T>
SPV_INLINE Angle<T> reduceHalfTurns(T x) {
  x = absolute(x);
  x -= 2 * roundDown(x * T(0.5));
  NearestInteger k(x, T(2));
  return {k.integer, Pair<T>{mad(k.value, T(-0.5), x)} * Constants<T>::kPi};
}

/// Finishes an odd function that starts as pi * x.
template <typename T>
SPV_INLINE T finishOddInHalfTurns(T x, T ofMagnitude) {
  return select(isBelow(x, kTinyAngle<T>), x * Constants<T>::kPi.high,
                negateIf(hasSign(x), ofMagnitude));
}

template <typename T>
SPV_SHARED T sinpi(T x) {
  T sine = reduceHalfTurns(x).sin();
  return finishOddInHalfTurns(x, select(isZero(sine), T(0), sine));
}

template <typename T>
SPV_INLINE T cospi(T x) {
  T cosine = reduceHalfTurns(x).sin(1);
  return select(isZero(cosine), T(0), cosine);
}

template <typename T>
SPV_INLINE T tanpi(T x) {
  Angle<T> angle = reduceHalfTurns(x);
  T onAxis = negateIf(angle.quadrants & 2,
                      select(angle.quadrants & 1, kInfinity<T>, T(0)));
  return finishOddInHalfTurns(
      x, select(isZero(angle.rest.high), onAxis, angle.tan()));
}

//===----------------------------------------------------------------------===//
// Inverses
//===----------------------------------------------------------------------===//

/// `quadrants * pi / 2 + factor * angle`, for a factor of 1, 2 or their
/// negation.
template <typename T>
SPV_INLINE Pair<T> turn(T quadrants, T factor, Pair<T> angle) {
  return scale(kHalfPi<T>, quadrants) + scale(angle, factor);
}

/// asin(|x|) if |x| is small, and else acos(|x|) / 2.
template <typename T>
struct Arcsine {
  SPV_INLINE explicit Arcsine(T x) : isSmall(isBelow(x, T(0.5))) {
    T size = select(exceeds(x, T(1)), kNaN<T>, absolute(x));
    angle = select(isSmall, Pair<T>{size},
                   normalize(rootPair(mad(size, T(-0.5), T(0.5)))));
    angle.low += oddTail(angle.high, Constants<T>::kAsin);
  }

  bool isSmall;
  Pair<T> angle;
};

template <typename T>
SPV_INLINE Pair<T> arcsineOfMagnitude(T x) {
  Arcsine<T> part(x);
  return select(part.isSmall, part.angle, turn(T(1), T(-2), part.angle));
}

template <typename T>
SPV_INLINE Pair<T> arccosine(T x) {
  Arcsine<T> part(x);
  T sign = withSignOf(T(1), x);
  return turn(select(part.isSmall, T(1), 1 - sign),
              select(part.isSmall, -sign, 2 * sign), part.angle);
}

/// The angle of the point (x, |y|).
template <typename T>
SPV_INLINE Pair<T> arctangent(T y, T x) {
  Bits<T> rise = magnitudeBits(y), run = magnitudeBits(x);
  T ratio =
      divide(fromBits<T>(atMost(rise, run)), fromBits<T>(atLeast(rise, run)));
  // Two zeros or two infinities.
  if (rise == run && !isNaN(x))
    ratio = select(rise == 0, T(0), T(1));
  bool isSteep = rise > run;
  return turn(select(isSteep, T(1), select(hasSign(x), T(2), T(0))),
              select(isSteep != hasSign(x), T(-1), T(1)),
              Pair<T>{ratio, oddTail(ratio, Constants<T>::kAtan)});
}

template <typename T>
SPV_INLINE T toHalfTurns(Pair<T> angle) {
  return roundProduct(normalize(angle), Constants<T>::kInversePi);
}

template <typename T>
SPV_INLINE T asin(T x) {
  return withSignOf(arcsineOfMagnitude(x).round(), x);
}
template <typename T>
SPV_INLINE T asinpi(T x) {
  return withSignOf(toHalfTurns(arcsineOfMagnitude(x)), x);
}
template <typename T>
SPV_INLINE T acos(T x) {
  return arccosine(x).round();
}
template <typename T>
SPV_INLINE T acospi(T x) {
  return toHalfTurns(arccosine(x));
}
template <typename T>
SPV_INLINE T atan2(T y, T x) {
  return withSignOf(arctangent(y, x).round(), y);
}
template <typename T>
SPV_INLINE T atan2pi(T y, T x) {
  return withSignOf(toHalfTurns(arctangent(y, x)), y);
}
template <typename T>
SPV_INLINE T atan(T x) {
  return atan2(x, T(1));
}
template <typename T>
SPV_INLINE T atanpi(T x) {
  return atan2pi(x, T(1));
}

} // namespace spvlib

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_TRIGONOMETRIC_H
