//===- Bessel.h - Bessel's functions ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Large arguments take Hankel's asymptotic series. Below those, J comes from
// Miller's backward recurrence, Y from Neumann's series in the values of J, and
// I from its power series. The error of J and Y is small against the height of
// their waves, but not against a value near a zero.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_DEVICE_BESSEL_H
#define SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_DEVICE_BESSEL_H

#include "Basics.h"

namespace spvlib {

/// From here the asymptotic series reach the precision of the type.
template <typename T>
constexpr T kLargeArgument = kIsFloat<T> ? 10 : 20;

template <typename T>
struct Kinds {
  /// J and Y.
  T first, second;
};

/// The sums of the even and the odd terms of Hankel's series, whose signs
/// alternate in each if `waves`.
template <typename T>
Kinds<T> sumHankel(int order, T x, bool waves) {
  T inverse = T(0.125) / x, square = 4 * order * order;
  T even = 0, odd = 0, term = 1;
  for (int step = 1;
       step < 2 * kLargeArgument<T> && fabs(term) > kEpsilon<T> / 8;
       step += 2) {
    T k = step;
    term *= (square - (2 * k - 1) * (2 * k - 1)) * inverse / k;
    odd += term;
    term *= (square - (2 * k + 1) * (2 * k + 1)) * inverse / (k + 1);
    term = waves ? -term : term;
    even += term;
  }
  return {1 + even, odd};
}

/// J and Y of order 0 or 1 at a large `x`.
template <typename T>
Kinds<T> expandWaves(int order, T x) {
  if (x == kInfinity<T>)
    return {0, 0};
  auto [p, q] = sumHankel(order, x, /*waves=*/true);
  // The phase is x - pi / 4 - order * pi / 2, which must not be rounded.
  T sum = sin(x) + cos(x), difference = sin(x) - cos(x);
  T cosine = order ? difference : sum, sine = order ? -sum : difference;
  T height = (1 / kRootOfPi<T>) / sqrt(x);
  return {height * (p * cosine - q * sine), height * (p * sine + q * cosine)};
}

/// J of `order` at a positive `x`. If the order is 0 or 1, also Y.
template <typename T>
Kinds<T> recurBackwards(int order, T x) {
  constexpr T kEuler = 0.57721566490153286061, kLogOf2 = 0.69314718055994530942;
  constexpr T kHuge = 0x1p40, kTiny = kIsFloat<T> ? 0x1p-14 : 0x1p-28;
  T logarithm = log(x) + (kEuler - kLogOf2);
  // Only the first term of each series counts here.
  if (x < kTiny) {
    T term = 1;
    for (int k = 0; k < order && term != 0; ++k)
      term *= x / (2 * k + 2);
    return {term, order ? (-2 / kPi<T>) / x : (2 / kPi<T>)*logarithm};
  }

  T most = order > x ? order : x;
  unsigned start =
      most + (kIsFloat<T> ? 4 : 6) * sqrt(most) + (kIsFloat<T> ? 8 : 14);
  T above = 0, here = 1, wanted = 0, total = 0, series = 0;
  for (unsigned index = start; index > 0; --index) {
    T k = index, signedHere = index & 2 ? -here : here;
    if (index == unsigned(order))
      wanted = here;
    if (index % 2 == 0)
      total += 2 * here;
    if (index % 2 == unsigned(order) && index > 1)
      series += order ? signedHere * 4 * k / (k * k - 1) : signedHere * 4 / k;
    T below = 2 * k / x * here - above;
    T scale = fabs(below) > kHuge ? 1 / kHuge : 1;
    above = here * scale;
    here = below * scale;
    wanted *= scale;
    total *= scale;
    series *= scale;
  }
  total += here;
  T second = order ? (logarithm - 1) * above - here / x : logarithm * here;
  return {(order ? wanted : here) / total,
          (2 / kPi<T>)*((second - series) / total)};
}

/// For the order 0 or 1, and a positive `x`.
template <typename T>
Kinds<T> computeKinds(int order, T x) {
  return x < kLargeArgument<T> ? recurBackwards(order, x)
                               : expandWaves(order, x);
}

/// Goes from the orders 0 and 1 up to `order`, or until the values overflow.
template <typename T>
T recurForwards(int order, T x, T below, T here) {
  for (int k = 1; k < order && fabs(here) < kInfinity<T>; ++k) {
    T above = T(2) * k / x * here - below;
    below = here;
    here = above;
  }
  return here;
}

template <typename T>
T j0(T x) {
  return computeKinds(0, fabs(x)).first;
}

template <typename T>
T j1(T x) {
  return copysign(T(1), x) * computeKinds(1, fabs(x)).first;
}

template <typename T>
T computeSecondKind(int order, T x) {
  return x == 0  ? -kInfinity<T>
         : x > 0 ? computeKinds(order, x).second
                 : kNaN<T>;
}

template <typename T>
T y0(T x) {
  return computeSecondKind(0, x);
}

template <typename T>
T y1(T x) {
  return computeSecondKind(1, x);
}

template <typename T>
T jn(int order, T x) {
  if (order < 0 || isNaN(x))
    return kNaN<T>;
  T size = fabs(x), result;
  // Going up is stable only as far as the order that equals the argument.
  if (size >= kLargeArgument<T> && order < size)
    result = recurForwards(order, size, expandWaves(0, size).first,
                           expandWaves(order > 0, size).first);
  else
    result = recurBackwards(order, size).first;
  return order & 1 ? copysign(T(1), x) * result : result;
}

template <typename T>
T yn(int order, T x) {
  if (order < 0)
    return kNaN<T>;
  return recurForwards(order, x, y0(x), computeSecondKind(order > 0, x));
}

/// I of order 0 or 1 at |x|.
template <typename T>
T computeModified(int order, T x) {
  x = fabs(x);
  if (x < kLargeArgument<T>) {
    T half = x * T(0.5), term = order ? half : 1, sum = term;
    // Multiplying by a rounded square would repeat its error in each term.
    for (T k = 1; term > sum * (kEpsilon<T> / 4); ++k) {
      term = term * half / (k * (k + order)) * half;
      sum += term;
    }
    return sum;
  }
  if (x == kInfinity<T>)
    return x;
  auto [even, odd] = sumHankel(order, x, /*waves=*/false);
  // exp(x) would overflow before the result does.
  T root = exp(x * T(0.5));
  return root * ((even - odd) * T(0.39894228040143267794) / sqrt(x)) * root;
}

template <typename T>
T i0(T x) {
  return computeModified(0, x);
}

template <typename T>
T i1(T x) {
  return copysign(computeModified(1, x), x);
}

} // namespace spvlib

#endif // SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_DEVICE_BESSEL_H
