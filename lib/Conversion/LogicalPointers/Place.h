//===- Place.h - One access to one variable ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LOGICALPOINTERS_PLACE_H
#define SPVDIALECT_LIB_CONVERSION_LOGICALPOINTERS_PLACE_H

#include "Variables.h"

namespace mlir::spv::pointers {

/// What `op` does with memory, if it takes an address for that.
std::optional<Access> getAccess(Operation *op, LLVMLayout &layout);

/// A position in a variable: an i32 that counts steps of two to the `granule`
/// bytes, or for device memory the address.
struct Position {
  Value value;
  unsigned granule = 0;
};

/// Emits `access` in the types that `variable` has. `operands` stand for those
/// of its op, with integers for pointers. Gives the op's result, if it has one.
FailureOr<Value> emitAccess(Emitter &emit, Variables &variables,
                            Variable &variable, Position position,
                            const Access &access, ArrayRef<Value> operands);

} // namespace mlir::spv::pointers

#endif // SPVDIALECT_LIB_CONVERSION_LOGICALPOINTERS_PLACE_H
