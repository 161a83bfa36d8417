//===- Place.h - One access to one variable ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_POINTERS_PLACE_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_POINTERS_PLACE_H

#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "SpvDialect/Kernel/Rewrite/Emitter.h"
#include "Variables.h"

namespace mlir::spv::pointers {

/// What `op` does with memory, if it takes an address for that.
std::optional<VariableAccess> getVariableAccess(Operation *op,
                                                LLVMLayout &layout);

/// A position in a variable: an i32 that counts steps of two to the `granule`
/// bytes, or for device memory the address.
struct Position {
  Value value;
  unsigned granule = 0;
  /// In an array of buffers, the index of the one that is meant.
  Value buffer = {};
};

/// What the accesses of one function share.
struct AccessContext {
  const Variables &variables;
  Views &views;
  LLVMLayout &layout;
};

/// Emits `access` in the types that `variable` has. `operands` stand for those
/// of its op, with integers for pointers. Gives the op's result, if it has one.
FailureOr<Value> emitAccess(Emitter &emit, AccessContext context,
                            Variable &variable, Position position,
                            const VariableAccess &access,
                            ArrayRef<Value> operands);

} // namespace mlir::spv::pointers

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_POINTERS_PLACE_H
