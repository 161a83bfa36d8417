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
  SPV_INLINE Two<T> sincos() const {
    T square = rest * rest;
    T sine = oddPolynomial(rest, Constants<T>::kSin);
    T cosine =
        mad(square,
            mad(square, polynomial(square, Constants<T>::kCos), T(-0.5)), T(1));
    bool isOdd = quadrants & 1;
    return {flipSign(select(isOdd, cosine, sine), quadrants << 30),
            flipSign(select(isOdd, sine, cosine), (quadrants + 1) << 30)};
  }
  SPV_INLINE T sin() const { return sincos()[0]; }
  SPV_INLINE T cos() const { return sincos()[1]; }
  SPV_INLINE T tan() const {
    T tangent = oddPolynomial(rest, Constants<T>::kTan);
    return select(quadrants & 1, -closeInverse(tangent), tangent);
  }

  /// Only its two low bits count.
  unsigned quadrants;
  T rest;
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
  auto quadrants = unsigned((high + (kSignBit<T> >> 2)) >> (kBits - 2));
  constexpr int kHalf = kBits / 2;
  T unit = powerOfTwo<T>(2 - kHalf);
  Pair<T> sum = {T(int(SignedBits<T>(high << 2) >> (kHalf + 2))) * unit};
  const Word rest[] = {high << kHalf, middle, middle << kHalf, low};
#pragma clang loop unroll(full)
  for (Word word : rest) {
    unit *= powerOfTwo<T>(-kHalf);
    sum = sum + Pair<T>{T(unsigned(word >> kHalf)) * unit};
  }
  return {quadrants, (sum * kHalfPi<T>).round()};
}

/// Cody and Waite's reduction, for a count of quadrants that must be taken in
/// two parts for its products with the parts of pi / 2 to be exact.
template <typename T>
SPV_INLINE Angle<T> reduceMiddlingAngle(T x) {
  constexpr const T(&kParts)[5] = Constants<T>::kFineHalfPi;
  constexpr T kUnit = powerOfTwo<T>(kPrecision<T> / 2);
  T quadrants = x * (2 * Constants<T>::kInversePi.high);
  NearestInteger k(quadrants, T(1));
  T high = NearestInteger(quadrants, 1 / kUnit).value * kUnit;
  T low = k.value - high;
  x = mad(low, -kParts[0], mad(high, -kParts[0], x));
  x = mad(low, -kParts[1], mad(high, -kParts[1], x));
  Pair<T> third = orderedSum(mad(high, -kParts[2], x), low * -kParts[2]);
  T rest = mad(low, -kParts[3], mad(high, -kParts[3], third.high));
  return {unsigned(k.integer), rest + mad(k.value, -kParts[4], third.low)};
}

/// Gives the rest and the quadrants of a large `size`.
template <typename T>
SPV_SHARED Two<T> reduceAnyAngle(T size) {
  Angle<T> angle = size < powerOfTwo<T>(3 * kPrecision<T> / 4 - 1)
                       ? reduceMiddlingAngle(size)
                       : reduceLargeAngle(size);
  return {select(isFinite(size), angle.rest, kNaN<T>), T(angle.quadrants & 3)};
}

/// Reduces |x|. Below the limit, as Cody and Waite do: products with the short
/// parts of pi / 2 are exact.
template <typename T>
SPV_INLINE Angle<T> reduceAngle(T x) {
  using C = Constants<T>;
  T size = absolute(x);
  if (!(size < powerOfTwo<T>(kIsFloat<T> ? 12 : 20))) {
    Two<T> both = reduceAnyAngle(size);
    return {unsigned(both[1]), both[0]};
  }
  NearestInteger k(size, 2 * C::kInversePi.high);
#pragma clang loop unroll(full)
  for (T part : C::kSplitHalfPi)
    size = mad(k.value, -part, size);
  return {unsigned(k.integer), size};
}

template <typename T>
SPV_INLINE T sin(T x) {
  return flipSign(reduceAngle(x).sin(), getTopWord(x));
}

template <typename T>
SPV_INLINE T cos(T x) {
  return reduceAngle(x).cos();
}

template <typename T>
SPV_INLINE Two<T> sincos(T x) {
  Two<T> both = reduceAngle(x).sincos();
  return {flipSign<T>(both[0], getTopWord(x)), both[1]};
}

template <typename T>
SPV_INLINE T tan(T x) {
  return flipSign(reduceAngle(x).tan(), getTopWord(x));
}

/// Reduces |x| * pi. Only the product with pi rounds.
template <typename T>
SPV_INLINE Angle<T> reduceHalfTurns(T x) {
  x = absolute(x);
  x -= 2 * roundDown(x * T(0.5));
  NearestInteger k(x, T(2));
  T rest = mad(k.value, T(-0.5), x);
  constexpr Pair<T> kPi = Constants<T>::kPi;
  return {unsigned(k.integer), mad(rest, kPi.high, rest * kPi.low)};
}

/// Finishes an odd function that starts as pi * x.
template <typename T>
SPV_INLINE T finishOddInHalfTurns(T x, T ofMagnitude) {
  return select(absolute(x) < powerOfTwo<T>(-kPrecision<T>),
                x * Constants<T>::kPi.high,
                flipSign(ofMagnitude, getTopWord(x)));
}

template <typename T>
SPV_SHARED T sinpi(T x) {
  T sine = reduceHalfTurns(x).sin();
  return finishOddInHalfTurns(x, select(isZero(sine), T(0), sine));
}

template <typename T>
SPV_INLINE T cospi(T x) {
  T cosine = reduceHalfTurns(x).cos();
  return select(isZero(cosine), T(0), cosine);
}

template <typename T>
SPV_INLINE T tanpi(T x) {
  Angle<T> angle = reduceHalfTurns(x);
  T onAxis = negateIf(angle.quadrants & 2,
                      select(angle.quadrants & 1, kInfinity<T>, T(0)));
  return finishOddInHalfTurns(x,
                              select(isZero(angle.rest), onAxis, angle.tan()));
}

//===----------------------------------------------------------------------===//
// Inverses
//===----------------------------------------------------------------------===//

enum class Unit { Radians, HalfTurns };

template <Unit AngleUnit, typename T>
constexpr T kRightAngle = AngleUnit == Unit::Radians ? kHalfPi<T>.high : T(0.5);

template <Unit AngleUnit, typename T>
SPV_INLINE T fromRadians(T angle) {
  constexpr Pair<T> kFactor = Constants<T>::kInversePi;
  if constexpr (AngleUnit == Unit::Radians)
    return angle;
  return mad(angle, kFactor.high, angle * kFactor.low);
}

/// asin(|x|) if |x| is small, and else acos(|x|) / 2.
template <Unit AngleUnit, typename T>
struct Arcsine {
  SPV_INLINE explicit Arcsine(T x) : isSmall(absolute(x) < kEnd) {
    T size = absolute(x), square = mad(size, T(-0.5), T(0.5));
    T root = select(square < 0, kNaN<T>, closeRootOrZero(square));
    angle = fromRadians<AngleUnit>(
        oddPolynomial(select(isSmall, size, root), Constants<T>::kAsin));
  }

  /// Nearer to 0.5, more would cancel in the arcsine of a large number.
  static constexpr T kEnd = Constants<T>::kEndOfAsin;
  bool isSmall;
  T angle;
};

template <Unit AngleUnit, typename T>
SPV_INLINE T arcsine(T x) {
  Arcsine<AngleUnit, T> part(x);
  T large = mad(part.angle, T(-2), kRightAngle<AngleUnit, T>);
  return withSignOf(select(part.isSmall, part.angle, large), x);
}

template <Unit AngleUnit, typename T>
SPV_INLINE T arccosine(T x) {
  constexpr T kRight = kRightAngle<AngleUnit, T>;
  Arcsine<AngleUnit, T> part(x);
  T angle = withSignOf(part.angle, x);
  T large = mad(angle, T(2), select(hasSign(x), 2 * kRight, T(0)));
  return select(part.isSmall, kRight - angle, large);
}

/// The arctangent of a ratio up to one, or of its inverse if `isSteep`.
template <Unit AngleUnit, typename T>
SPV_INLINE T arctangentOfRatio(T ratio, bool isSteep) {
  T angle = fromRadians<AngleUnit>(oddPolynomial(ratio, Constants<T>::kAtan));
  // OpenCL prescribes the angles of the diagonals at infinity.
  if constexpr (AngleUnit == Unit::HalfTurns)
    angle = select(ratio == 1, T(0.25), angle);
  return select(isSteep, kRightAngle<AngleUnit, T> - angle, angle);
}

template <Unit AngleUnit, typename T>
SPV_INLINE T arctangent(T x) {
  T size = absolute(x);
  T inverse = roughQuotient(T(1), lesser(size, powerOfTwo<T>(kBias<T> / 2)));
  bool isSteep = size > 1;
  return withSignOf(
      arctangentOfRatio<AngleUnit>(select(isSteep, inverse, size), isSteep), x);
}

/// The smaller magnitude over the larger one, and 1 if that is y's.
template <typename T>
SPV_SHARED Two<T> getAnySlope(T y, T x) {
  Bits<T> rise = magnitudeBits(y), run = magnitudeBits(x);
  // Two zeros or two infinities have an angle too.
  if (rise == run && !isNaN(x))
    return {select(rise == 0, T(0), T(1)), 0};
  return {divideAnything(fromBits<T>(atMost(rise, run)),
                         fromBits<T>(atLeast(rise, run))),
          T(rise > run)};
}

/// The angle of the point (x, y).
template <Unit AngleUnit, typename T>
SPV_INLINE T arctangent(T y, T x) {
  T rise = absolute(y), run = absolute(x), ratio;
  bool isSteep = rise > run;
  if (isBetweenPowers(rise + run, kLowestExactProduct<T>,
                      -kLowestExactProduct<T>)) {
    T smaller = select(isSteep, run, rise), larger = select(isSteep, rise, run);
    ratio = smaller * closeInverse(larger);
  } else {
    Two<T> slope = getAnySlope(y, x);
    ratio = slope[0];
    isSteep = slope[1] > 0;
  }
  T angle = arctangentOfRatio<AngleUnit>(ratio, isSteep);
  return withSignOf(
      select(hasSign(x), 2 * kRightAngle<AngleUnit, T> - angle, angle), y);
}

template <typename T>
SPV_INLINE T asin(T x) {
  return arcsine<Unit::Radians>(x);
}
template <typename T>
SPV_INLINE T asinpi(T x) {
  return arcsine<Unit::HalfTurns>(x);
}
template <typename T>
SPV_INLINE T acos(T x) {
  return arccosine<Unit::Radians>(x);
}
template <typename T>
SPV_INLINE T acospi(T x) {
  return arccosine<Unit::HalfTurns>(x);
}
template <typename T>
SPV_INLINE T atan(T x) {
  return arctangent<Unit::Radians>(x);
}
template <typename T>
SPV_INLINE T atanpi(T x) {
  return arctangent<Unit::HalfTurns>(x);
}
template <typename T>
SPV_INLINE T atan2(T y, T x) {
  return arctangent<Unit::Radians>(y, x);
}
template <typename T>
SPV_INLINE T atan2pi(T y, T x) {
  return arctangent<Unit::HalfTurns>(y, x);
}

} // namespace spvlib

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_TRIGONOMETRIC_H
