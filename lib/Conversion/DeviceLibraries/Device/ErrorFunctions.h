//===- ErrorFunctions.h - Kin of erf, and their inverses --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_DEVICE_ERRORFUNCTIONS_H
#define SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_DEVICE_ERRORFUNCTIONS_H

#include "Basics.h"

namespace spvlib {

/// exp(x * x) * erfc(x).
template <typename T>
T erfcx(T x) {
  // From here erfc would underflow, and the asymptotic series is exact enough.
  if (x >= (kIsFloat<T> ? 9 : 25)) {
    T ratio = T(0.5) / x / x, sum = 1;
    for (int odd = 15; odd > 0; odd -= 2)
      sum = 1 - T(odd) * ratio * sum;
    return sum * (1 / kRootOfPi<T>) / x;
  }
  if (x < (kIsFloat<T> ? T(-9.4) : T(-26.7)))
    return kInfinity<T>;
  // exp would magnify the rounding of x * x.
  T upper = keepUpperHalf(x);
  return exp(upper * upper) * (exp((x - upper) * (x + upper)) * erfc(x));
}

/// For |y| up to 1/2: Maclaurin's series, and then Halley's steps.
template <typename T>
T invertErf(T y) {
  constexpr T kHalfRoot = kRootOfPi<T> / 2;
  T square = kPi<T> * y * y;
  T x = kHalfRoot * y *
        (1 + square * (T(1.0 / 12) +
                       square * (T(7.0 / 480) + square * T(127.0 / 40320))));
  for (int steps = kIsFloat<T> ? 1 : 2; steps > 0; --steps) {
    T step = (erf(x) - y) * kHalfRoot * exp(x * x);
    x -= step * (1 - x * step);
  }
  return copysign(x, y);
}

/// For `q` below 1/2: Halley's steps on log(erfc(x)), which never underflows.
template <typename T>
T invertErfc(T q) {
  T depth = -log(q);
  if (depth == kInfinity<T>)
    return depth;
  T x = sqrt(depth - T(0.5) * log(T(0.35) + kPi<T> * depth));
  for (int steps = kIsFloat<T> ? 2 : 3; steps > 0; --steps) {
    T scaled = erfcx(x), slope = (2 / kRootOfPi<T>) / scaled;
    T step = (log(scaled) + (depth - x * x)) / slope;
    x += step / (1 - step * (x - slope * T(0.5)));
  }
  return x;
}

template <typename T>
T erfinv(T y) {
  return fabs(y) <= T(0.5) ? invertErf(y)
                           : copysign(invertErfc(1 - fabs(y)), y);
}

template <typename T>
T erfcinv(T q) {
  if (q >= T(0.5) && q <= T(1.5))
    return invertErf(1 - q);
  return copysign(invertErfc(q < 1 ? q : 2 - q), 1 - q);
}

template <typename T>
T normcdf(T x) {
  // 1 / sqrt(2), as twelve bits and the rest.
  constexpr T kUpper = 0x1.6ap-1, kLower = 7.553118654752440084e-5;
  if (fabs(x) > 40)
    return x > 0;
  // erfc magnifies the rounding of its argument, so its slope makes up for it.
  T upper = keepUpperHalf(x);
  T large = -upper * kUpper, small = (upper - x) * kUpper - x * kLower;
  T z = large + small, lost = (large - z) + small;
  T result = T(0.5) * erfc(z);
  // As a term, the correction could be a denormal, which Vulkan may flush.
  return z > T(0.5) ? result * (1 - lost * (2 * z + 1 / (z + 1))) : result;
}

template <typename T>
T normcdfinv(T p) {
  return p == T(0.5) ? 0 : T(-1.41421356237309504880) * erfcinv(2 * p);
}

} // namespace spvlib

#endif // SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_DEVICE_ERRORFUNCTIONS_H
