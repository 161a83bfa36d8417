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

#ifndef SPVDIALECT_KERNEL_REWRITE_SOFTFLOAT_H
#define SPVDIALECT_KERNEL_REWRITE_SOFTFLOAT_H

#include "Emitter.h"

namespace mlir::spv {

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

/// The same for a float, with a branch to a short way for the usual numbers.
Value roundToNarrowFloat(Emitter &emit, Value value, const FloatFormat &to,
                         llvm::RoundingMode mode);

/// Rounds an integer of any width to a float.
Value integerToFloat(Emitter &emit, Value integer, bool isSigned,
                     const FloatFormat &to, llvm::RoundingMode mode);

/// Truncates a float to an integer that is no narrower,  signed or not.
Value floatToWideInteger(Emitter &emit, Value bits, const FloatFormat &from,
                         unsigned width);

/// Adds a zero of its own sign to a float. That changes no value, but a driver
/// cannot see so, and may not rearrange operations across the strict sum.
Value addSignedZero(Emitter &emit, Value value);

/// Cuts an integer into pieces of one legal width, lowest first. The last one
/// is filled up with zeros.
SmallVector<Value> splitIntoLegalPieces(Emitter &emit, Value value);

/// The leading zeros of an integer of any width, as an i32.
Value countLeadingZeros(Emitter &emit, Value value);

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_REWRITE_SOFTFLOAT_H
