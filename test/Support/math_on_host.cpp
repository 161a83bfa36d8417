//===- math_on_host.cpp - The builtin library on the host -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//
// math_accuracy.py loads this as a shared library. With WORST_DEVICE, the
// library runs on the worst device that Vulkan allows: denormals are flushed,
// and quotients and inverse roots are off by as much as they may be. They
// have only the precision of float, which is all that Vulkan promises for any.
//
//===----------------------------------------------------------------------===//

#include "../../lib/Transforms/Vulkan/Math/Device/Special.h"

#include <cmath>
#include <cstddef>

#if defined(WORST_DEVICE) && defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace {

/// Moves a correctly rounded number by up to `ulps`, as its bits decide.
template <typename T>
T perturb(T x, unsigned ulps) {
#ifdef WORST_DEVICE
  spvlib::Bits<T> bits = spvlib::toBits(x);
  if (std::isnormal(x) && (bits & (spvlib::kHiddenBit<T> - 1)) != 0) {
    unsigned hash = static_cast<unsigned>(bits) * 0x9e3779b1U >> 16;
    return spvlib::fromBits<T>(bits + hash % (2 * ulps + 1) - ulps);
  }
#endif
  return x;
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

float spvlib::roughQuotient(float a, float b) { return perturb(a / b, 2); }
float spvlib::roughInverseRoot(float x) {
  return perturb(static_cast<float>(1 / sqrtl(x)), 1);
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
