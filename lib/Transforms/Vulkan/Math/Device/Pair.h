//===- Pair.h - Numbers of twice the precision, and the constants ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pair is an unevaluated sum. The algorithms are Knuth's and Dekker's, in the
// forms that need no fused multiply-add.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_PAIR_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_PAIR_H

#include "Float.h"

namespace spvlib {

template <typename T>
struct Pair {
  SPV_INLINE T round() const { return high + low; }

  T high, low = 0;
};

template <typename T>
struct Constants;
#include "Generated/Constants.h"

template <typename T>
SPV_INLINE Pair<T> exactSum(T a, T b) {
  T sum = a + b, partOfB = sum - a;
  return {sum, (a - (sum - partOfB)) + (b - partOfB)};
}

/// For an `a` that is zero or no smaller than `b`.
template <typename T>
SPV_INLINE Pair<T> orderedSum(T a, T b) {
  T sum = a + b;
  return {sum, b - (sum - a)};
}

/// Exact, but for the last bits of a double's lower part, as long as that part
/// does not underflow. Splitting by a mask cannot overflow.
template <typename T>
SPV_INLINE Pair<T> exactProduct(T a, T b) {
  T a1 = keepBits(a, kPrecision<T> / 2), a0 = a - a1;
  T b1 = keepBits(b, kPrecision<T> / 2), b0 = b - b1;
  T product = a * b;
  return {product, mad(a0, b0, mad(a0, b1, mad(a1, b0, a1 * b1 - product)))};
}

template <typename T>
SPV_INLINE Pair<T> select(bool condition, Pair<T> ifTrue, Pair<T> ifFalse) {
  return {select(condition, ifTrue.high, ifFalse.high),
          select(condition, ifTrue.low, ifFalse.low)};
}

/// For a `factor` that is a power of two, its negation or zero.
template <typename T>
SPV_INLINE Pair<T> scale(Pair<T> a, T factor) {
  return {a.high * factor, a.low * factor};
}

template <typename T>
SPV_INLINE Pair<T> operator+(Pair<T> a, Pair<T> b) {
  Pair<T> sum = exactSum(a.high, b.high);
  return {sum.high, sum.low + (a.low + b.low)};
}

template <typename T>
SPV_INLINE Pair<T> operator-(Pair<T> a, Pair<T> b) {
  return a + Pair<T>{-b.high, -b.low};
}

template <typename T>
SPV_INLINE Pair<T> operator*(Pair<T> a, Pair<T> b) {
  Pair<T> product = exactProduct(a.high, b.high);
  return {product.high, mad(a.high, b.low, mad(a.low, b.high, product.low))};
}

template <typename T>
SPV_INLINE Pair<T> operator/(Pair<T> a, Pair<T> b) {
  T inverse = roughQuotient(T(1), b.high), quotient = a.high * inverse;
  Pair<T> back = exactProduct(quotient, b.high);
  T rest = mad(-quotient, b.low, ((a.high - back.high) - back.low) + a.low);
  return {quotient, rest * inverse};
}

template <typename T>
SPV_INLINE Pair<T> normalize(Pair<T> a) {
  return orderedSum(a.high, a.low);
}

} // namespace spvlib

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_MATH_DEVICE_PAIR_H
