//===- SoftFloat.h - Float conversions and bit counts in integer code -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The conversions take and give floats as their bits, so they need no support
// for the format, and depend on neither the device's rounding nor its handling
// of denormals.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_SOFTFLOAT_H
#define SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_SOFTFLOAT_H

#include "Emitter.h"

namespace mlir::spv::legalize {

/// The fields of an IEEE binary format.
struct FloatFormat {
  /// The format of a float, or of the elements of a vector.
  explicit FloatFormat(Type type);

  APInt getSignBit() const { return APInt::getSignMask(width); }
  APInt getHiddenBit() const { return APInt::getOneBitSet(width, fraction); }
  APInt getQuietBit() const { return getHiddenBit().lshr(1); }
  APInt getInfinity() const { return getSignBit() - getHiddenBit(); }

  unsigned width;
  /// The number of stored bits of the significand.
  unsigned fraction;
  int64_t bias;
};

/// Rounds a float to a narrower format.
Value narrowFloat(Emitter &emit, Value bits, const FloatFormat &from,
                  const FloatFormat &to, llvm::RoundingMode mode);

/// Rounds an integer of any width to a float.
Value integerToFloat(Emitter &emit, Value integer, bool isSigned,
                     const FloatFormat &to, llvm::RoundingMode mode);

/// Truncates a float to an integer that is no narrower,  signed or not.
Value floatToWideInteger(Emitter &emit, Value bits, const FloatFormat &from,
                         unsigned width);

/// The float that `bits` of the half or bfloat `type` stand for.
Value extendBitsToFloat(Emitter &emit, Value bits, Type type);

/// The fma of floats that were extended from `type`, such that rounding it back
/// gives the right result.
Value fmaForRounding(Emitter &emit, ValueRange operands, Type type);

/// Adds a zero of its own sign to a float. That changes no value, but a driver
/// cannot see so, and may not rearrange operations across the strict sum.
Value addSignedZero(Emitter &emit, Value value);

/// Cuts an integer into pieces of one legal width, lowest first. The last one
/// is filled up with zeros.
SmallVector<Value> splitIntoLegalPieces(Emitter &emit, Value value);

/// The leading zeros of an integer of any width, as an i32.
Value countLeadingZeros(Emitter &emit, Value value);

} // namespace mlir::spv::legalize

#endif // SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_SOFTFLOAT_H
