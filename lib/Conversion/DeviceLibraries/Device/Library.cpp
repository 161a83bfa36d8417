//===- Library.cpp - What the vendors have and OpenCL lacks ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang compiles this to bitcode that the compiler embeds. Each function is
// exported as NAME_f32 and NAME_f64. None takes a pointer or reads memory, so
// each suits a module with any address spaces.
//
//===----------------------------------------------------------------------===//

#include "Bessel.h"
#include "ErrorFunctions.h"
#include "Rounded.h"

namespace spvlib {

/// The low seven bits of the quotient that `remainder` takes, with its sign.
template <typename T>
int findQuotient(T x, T y) {
  T divisor = fabs(y), rest = fmod(fabs(x), 128 * divisor);
  T count = rint(rest / divisor - remainder(rest, divisor) / divisor);
  int bits = isNaN(count) ? 0 : int(count) & 127;
  return (toBits(x) ^ toBits(y)) & kSignBit<T> ? -bits : bits;
}

template <typename T>
int findSignOfGamma(T x) {
  bool isPole = x == floor(x);
  return isNaN(x) || (x <= 0 && isPole)       ? 0
         : x < 0 && fmod(floor(x), T(2)) != 0 ? -1
                                              : 1;
}

template <typename T>
T scaleByPower(T x, T exponent) {
  if (!isFinite(exponent))
    return exponent < 0 ? x / -exponent : x * exponent;
  constexpr T kBeyondAnyRange = 4096;
  return ldexp(x, int(fabs(exponent) > kBeyondAnyRange
                          ? copysign(kBeyondAnyRange, exponent)
                          : exponent));
}

// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming)
#define SPV_EXPORT_FOR(Float, suffix, name, parameters, body)                  \
  namespace suffix {                                                           \
  using T = Float;                                                             \
  extern "C" auto name##_##suffix parameters->decltype(body) { return body; }  \
  }
#define SPV_EXPORT(name, parameters, body)                                     \
  SPV_EXPORT_FOR(float, f32, name, parameters, body)                           \
  SPV_EXPORT_FOR(double, f64, name, parameters, body)

SPV_EXPORT(erfcinv, (T x), erfcinv(x))
SPV_EXPORT(erfcx, (T x), erfcx(x))
SPV_EXPORT(erfinv, (T x), erfinv(x))
SPV_EXPORT(normcdf, (T x), normcdf(x))
SPV_EXPORT(normcdfinv, (T x), normcdfinv(x))

SPV_EXPORT(i0, (T x), i0(x))
SPV_EXPORT(i1, (T x), i1(x))
SPV_EXPORT(j0, (T x), j0(x))
SPV_EXPORT(j1, (T x), j1(x))
SPV_EXPORT(jn, (int order, T x), jn(order, x))
SPV_EXPORT(y0, (T x), y0(x))
SPV_EXPORT(y1, (T x), y1(x))
SPV_EXPORT(yn, (int order, T x), yn(order, x))

SPV_EXPORT(norm3d, (T a, T b, T c), hypot(hypot(a, b), c))
SPV_EXPORT(norm4d, (T a, T b, T c, T d), hypot(hypot(a, b), hypot(c, d)))
SPV_EXPORT(rcbrt, (T x), 1 / cbrt(x))
SPV_EXPORT(rhypot, (T a, T b), 1 / hypot(a, b))
SPV_EXPORT(rnorm3d, (T a, T b, T c), 1 / hypot(hypot(a, b), c))
SPV_EXPORT(rnorm4d, (T a, T b, T c, T d), 1 / hypot(hypot(a, b), hypot(c, d)))
SPV_EXPORT(quotient, (T x, T y), findQuotient(x, y))
SPV_EXPORT(scalb, (T x, T exponent), scaleByPower(x, exponent))
SPV_EXPORT(signOfGamma, (T x), findSignOfGamma(x))

SPV_EXPORT(rounded_fadd, (T a, T b, int mode), roundSum(a, b, mode))
SPV_EXPORT(rounded_fsub, (T a, T b, int mode), roundDifference(a, b, mode))
SPV_EXPORT(rounded_fmul, (T a, T b, int mode), roundProduct(a, b, mode))
SPV_EXPORT(rounded_fdiv, (T a, T b, int mode), roundQuotient(a, b, mode))
SPV_EXPORT(rounded_fma, (T a, T b, T c, int mode), roundFma(a, b, c, mode))
SPV_EXPORT(rounded_sqrt, (T x, int mode), roundRoot(x, mode, false))
SPV_EXPORT(rounded_rsqrt, (T x, int mode), roundRoot(x, mode, true))
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming)

} // namespace spvlib
