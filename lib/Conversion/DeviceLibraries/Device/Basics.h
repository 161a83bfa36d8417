//===- Basics.h - What the library is built from ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are plain functions of libdevice, which the pass replaces in this
// library as it does in any module.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_DEVICE_BASICS_H
#define SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_DEVICE_BASICS_H

namespace spvlib {

#define SPV_UNARY(name)                                                        \
  float name(float) asm("__nv_" #name "f");                                    \
  double name(double) asm("__nv_" #name);
#define SPV_BINARY(name, Second, SecondOfDouble)                               \
  float name(float, Second) asm("__nv_" #name "f");                            \
  double name(double, SecondOfDouble) asm("__nv_" #name);
SPV_UNARY(cbrt)
SPV_UNARY(cos)
SPV_UNARY(erf)
SPV_UNARY(erfc)
SPV_UNARY(exp)
SPV_UNARY(fabs)
SPV_UNARY(floor)
SPV_UNARY(log)
SPV_UNARY(rint)
SPV_UNARY(sin)
SPV_UNARY(sqrt)
SPV_BINARY(copysign, float, double)
SPV_BINARY(fmod, float, double)
SPV_BINARY(hypot, float, double)
SPV_BINARY(ldexp, int, int)
SPV_BINARY(remainder, float, double)
#undef SPV_UNARY
#undef SPV_BINARY

template <typename T>
struct Format;

template <>
struct Format<float> {
  using Bits = unsigned;
  using WideBits = unsigned long;
  static constexpr int kPrecision = 24;
};

template <>
struct Format<double> {
  using Bits = unsigned long;
  using WideBits = unsigned _BitInt(128);
  static constexpr int kPrecision = 53;
};

template <typename T>
using Bits = typename Format<T>::Bits;
template <typename T>
constexpr int kPrecision = Format<T>::kPrecision;
template <typename T>
constexpr bool kIsFloat = sizeof(T) == sizeof(float);
template <typename T>
constexpr T kEpsilon = T(1) / T(1UL << kPrecision<T>);
template <typename T>
constexpr T kInfinity = __builtin_inff();
template <typename T>
constexpr T kNaN = __builtin_nanf("");
template <typename T>
constexpr T kPi = 3.14159265358979323846;
template <typename T>
constexpr T kRootOfPi = 1.77245385090551602730;

template <typename T>
Bits<T> toBits(T x) {
  return __builtin_bit_cast(Bits<T>, x);
}

template <typename T>
T fromBits(Bits<T> bits) {
  return __builtin_bit_cast(T, bits);
}

template <typename T>
bool isNaN(T x) {
  return __builtin_isnan(x);
}

/// The upper half of the digits of `x`. The product of two such is exact.
template <typename T>
T keepUpperHalf(T x) {
  return fromBits<T>(toBits(x) & ~Bits<T>(0) << (kPrecision<T> + 1) / 2);
}

} // namespace spvlib

#endif // SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_DEVICE_BASICS_H
