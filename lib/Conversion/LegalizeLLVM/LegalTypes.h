//===- LegalTypes.h - Which types SPIR-V has --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_LEGALTYPES_H
#define SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_LEGALTYPES_H

#include "SpvDialect/Conversion/LLVMLayout.h"
#include "SpvDialect/Conversion/LegalizeLLVM/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::spv::legalize {

/// The widest legal integer, of which wider ones are made.
constexpr unsigned kLimbWidth = 64;

/// Limits that bound the code which one operation can expand to.
constexpr unsigned kMaxIntegerWidth = 4096;
constexpr unsigned kMaxVectorLength = 4096;

/// The element type of a vector; any other type itself.
Type getScalarType(Type type);

/// The bits of an integer or float, or of each element of a vector of them.
unsigned getWidth(Type type);
inline unsigned getWidth(Value value) { return getWidth(value.getType()); }

/// `scalar`, or a vector of it if `shape` is a vector.
Type withScalarType(Type shape, Type scalar);
Type withIntegerWidth(Type shape, unsigned width);

/// Whether neither type is a vector, or both are and have one length.
bool haveSameShape(Type first, Type second);

bool isAggregate(Type type);

/// The number of members of a vector, array or struct.
uint64_t getMemberCount(Type type);
Type getMemberType(Type type, uint64_t index);

/// The bytes that a store of a scalar or vector writes.
uint64_t getStoreSize(Type type, const LLVMLayout &layout);

/// Whether integers of this width have arithmetic, which i1 has not.
bool isArithmeticWidth(unsigned width);

/// The narrowest arithmetic width that holds `width` bits, or else a limb.
unsigned getContainerWidth(unsigned width);

bool isIllegalInteger(Type type);
bool isIllegalFloat(Type type, const LegalizeOptions &options);

/// Judges the length and kind of a vector, but not its float format.
bool isIllegalVector(Type type, unsigned maxLength);

/// Whether values of a scalar or vector type can stay as they are.
bool isLegalValueType(Type type, const LegalizeOptions &options);

/// Whether a scalar or vector type can describe memory.
bool isLegalMemoryType(Type type, const LegalizeOptions &options);

/// Finds the scalar and vector types with some property, however deep in an
/// aggregate or function type, and remembers the answers.
class TypeFinder {
public:
  explicit TypeFinder(std::function<bool(Type)> matches)
      : matches(std::move(matches)) {}

  /// The first match inside `type`, or null.
  Type findIn(Type type);
  /// The first match among the values that `op` defines or uses.
  Type findInValues(Operation *op);
  /// The first match among the types with which `op` describes memory.
  Type findInMemory(Operation *op);

private:
  std::function<bool(Type)> matches;
  DenseMap<Type, Type> found;
};

/// Reports the first type under `root` that no pass can legalize.
LogicalResult checkTypesAreSupported(Operation *root);

} // namespace mlir::spv::legalize

#endif // SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_LEGALTYPES_H
