//===- DriverFaults.h - Steers clear of drivers' faults ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The steps of `spv-lower-shader-operations` that respell correct code, because
// a driver would miscompile it.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_DRIVERFAULTS_H
#define SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_DRIVERFAULTS_H

#include "IntegerWidths.h"

namespace mlir::spv::legalize {

/// Moves the fences of a compare-exchange out of the loop that retries it.
Outcome hoistLoopFences(ModuleOp module);

/// Makes an `fmuladd` of each sum or difference of floats that may be
/// constants.
Outcome respellConstantSums(ModuleOp module);

/// Leaves `udiv`, `sdiv` and `urem` of i64 only in branches of their own, and
/// none by a constant other than zero.
Outcome lowerLongDivision(ModuleOp module);

/// Hides from a driver's optimizer the integer patterns that it folds wrongly.
Outcome hideMisfoldedIntegers(ModuleOp module, IntegerWidths widths);

/// Hides the origin of the values that a driver mishandles in a phi.
Outcome hideMergedValues(ModuleOp module);

/// Gives `count` bits from the low word of `value`, as an i32. The optimizer of
/// NVIDIA's driver does not look through this, but its code generator does.
inline Value extractBits(Emitter &emit, Value value, int64_t first,
                         int64_t count) {
  Value word = emit.resize(value, 32);
  Type index = emit.getBuilder().getI32Type();
  return callInstruction(
      emit, "op.BitFieldUExtract", word.getType(),
      {word, emit.constant(index, first), emit.constant(index, count)});
}

} // namespace mlir::spv::legalize

#endif // SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_DRIVERFAULTS_H
