//===- Legality.h - What SPIR-V has natively --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These predicates define the legal form. Legalization uses them to find its
// work, and the checkers of Forms.cpp to verify it.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_IR_LEGALITY_H
#define SPVDIALECT_KERNEL_IR_LEGALITY_H

#include "SpvDialect/Kernel/IR/Attributes.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::spv {

/// What the target has natively.
struct LegalizeOptions {
  /// Whether half values may stay. If not, they are emulated.
  bool nativeHalf = false;
  /// Vectors of 2, 3, 4, 8 and 16 elements are legal up to this length.
  unsigned maxVectorLength = 16;
  /// Whether double values may stay. If not, they can only be moved.
  bool nativeDouble = true;
};

/// The longest vector of a shader.
constexpr unsigned kMaxShaderLanes = 4;

/// The widest legal integer, of which wider ones are made.
constexpr unsigned kLimbWidth = 64;

/// Limits that bound the code which one operation can expand to.
constexpr unsigned kMaxIntegerWidth = 4096;
constexpr unsigned kMaxVectorLength = 4096;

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

/// Whether SPIR-V has an instruction for this update of a word.
bool isNativeOperation(LLVM::AtomicBinOp operation);
bool isTrap(Operation *op);
/// Whether `op` is an atomic access that SPIR-V does not have.
bool isIllegalAtomic(Operation *op);
/// Whether `op` is a bitcast that neither works lane by lane nor is legal.
bool isIllegalBitcast(Operation *op, unsigned maxVectorLength);
/// Whether `op` divides integers of over `limbWidth` bits, or converts them to
/// or from floats.
bool isWideArithmetic(Operation *op, unsigned limbWidth);
/// The operands of `op` that are numbers, whatever their type.
MutableArrayRef<OpOperand> getNumericOperands(Operation *op);
/// Whether `op` uses an i1 as a number.
bool isBooleanArithmetic(Operation *op);

/// Whether no pass can legalize a scalar or vector type.
bool isUnsupported(Type type);
/// Reports the first such type under `root`.
LogicalResult checkTypesAreSupported(Operation *root);
/// Reports the first such type of `ops`, without a look inside them.
LogicalResult checkTypesAreSupported(ArrayRef<Operation *> ops);

inline bool isMarkedLegal(Operation *op) {
  return op->getNumRegions() && spvk::kLegal.get(op);
}
/// A pass calls this if it has to change functions that were legal.
void removeLegalMarks(mlir::ModuleOp module);

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_IR_LEGALITY_H
