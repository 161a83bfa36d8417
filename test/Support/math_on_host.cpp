//===- math_on_host.cpp - The builtin library on the host -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//
// math_accuracy.py loads this as a shared library. With WORST_DEVICE, the
// library runs on the worst device that Vulkan allows: denormals are flushed,
// `mad` is not fused, and the native instructions are off by as much as they
// may be. They have only the precision of float, which is all that Vulkan
// promises.
//
//===----------------------------------------------------------------------===//

#include "../../lib/Transforms/Vulkan/Math/Device/Special.h"

#include <cmath>
#include <cstddef>

#if defined(WORST_DEVICE) && defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace {

/// What an instruction gives if it may be `error` away from the true `value`.
/// On the worst device it is near one end of that interval, or in the middle.
float perturb(double value, [[maybe_unused]] double error) {
  auto result = static_cast<float>(value);
#ifdef WORST_DEVICE
  if (!std::isnormal(result))
    return result;
  int side =
      static_cast<int>((spvlib::toBits(result) * 0x9e3779b1U >> 16) % 3) - 1;
  auto end = static_cast<float>(value + side * error);
  if (std::abs(end - value) > error)
    end = std::nextafter(end, result);
  if (std::isnormal(end))
    return end;
#endif
  return result;
}

/// At a power of two, this is the smaller of the two steps.
double getUlp(double value) {
  return std::ldexp(1.0, std::ilogb(std::nextafter(value, 0.0)) -
                             spvlib::kFraction<float>);
}

float perturbByUlps(double value, double ulps) {
  return perturb(value, std::isnormal(value) ? ulps * getUlp(value) : 0);
}

struct DeviceMode {
#if defined(WORST_DEVICE) && defined(__x86_64__)
  static constexpr unsigned kFlushDenormals = 0x8040;
  DeviceMode() { _mm_setcsr(saved | kFlushDenormals); }
  ~DeviceMode() { _mm_setcsr(saved); }
  unsigned saved = _mm_getcsr();
#endif
};

template <typename Result, typename... Arguments>
void applyToArrays(Result (*function)(Arguments...), size_t count, void *out,
                   void **in) {
  for (size_t index = 0; index < count; ++index) {
    void **next = in;
    // Braces fix the order in which the arguments are read.
    struct Call {
      Call(Result &result, Result (*function)(Arguments...), Arguments... all) {
        result = function(all...);
      }
    };
    Call{static_cast<Result *>(out)[index], function,
         static_cast<Arguments *>(*next++)[index]...};
  }
}

} // namespace

float spvlib::roughQuotient(float a, float b) {
  return perturbByUlps(static_cast<double>(a) / b, 2.5);
}
float spvlib::roughInverseRoot(float x) {
  return perturbByUlps(1 / std::sqrt(static_cast<double>(x)), 2);
}
float spvlib::roughExp2(float x) {
  return perturbByUlps(std::exp2(static_cast<double>(x)), 3 + 2 * std::abs(x));
}
float spvlib::roughLog2(float x) {
  double value = std::log2(static_cast<double>(x));
  return std::abs(value) <= 1 ? perturb(value, 0x1p-21)
                              : perturbByUlps(value, 3);
}

#define EXPORT(name, function)                                                 \
  extern "C" void name(size_t count, void *out, void **in) {                   \
    applyToArrays(function, count, out, in);                                   \
  }

#ifndef ONLY_REFERENCES
#define EXPORT_FROM_LIBRARY(name, function)                                    \
  extern "C" void name(size_t count, void *out, void **in) {                   \
    [[maybe_unused]] DeviceMode mode;                                          \
    applyToArrays(function, count, out, in);                                   \
  }
#define SPV_TERNARY(name)                                                      \
  EXPORT_FROM_LIBRARY(name##_f32, spvlib::name<float>)                         \
  EXPORT_FROM_LIBRARY(name##_f64, spvlib::name<double>)
#define SPV_UNARY(name, Result) SPV_TERNARY(name)
#define SPV_BINARY(name, Result, Second) SPV_TERNARY(name)
#include "../../lib/Transforms/Vulkan/Math/Device/Functions.def"
#endif

// What NumPy lacks.
// NOLINTBEGIN(readability-identifier-naming)
EXPORT(libm_erf, erfl)
EXPORT(libm_erfc, erfcl)
EXPORT(libm_lgamma, lgammal)
EXPORT(libm_tgamma, tgammal)
EXPORT(libm_remainder, remainderl)
EXPORT(libm_fma_f32, fmaf)
EXPORT(libm_fma_f64, +[](double a, double b, double c) { return fma(a, b, c); })
// NOLINTEND(readability-identifier-naming)
