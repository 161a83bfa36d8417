//===- Traps.h - Traps that tell the host why -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_REWRITE_TRAPS_H
#define SPVDIALECT_KERNEL_REWRITE_TRAPS_H

#include "SpvDialect/Kernel/IR/Attributes.h"

namespace mlir::spv {

/// An empty function that a Kernel binary calls where it traps. The binary
/// keeps this name, so that the traps can be found when it is lowered again.
inline constexpr StringLiteral kTrapMarker = "__spv_trap";

/// Ends the work-item, and makes the launch an error with `message` and the
/// file and line in `location`. It is no terminator, and must be there before
/// `--spv-raise-traps` runs. The context must have loaded the `spvk` dialect.
inline LLVM::Trap emitTrap(OpBuilder &builder, Location location,
                           const Twine &message) {
  auto trap = LLVM::Trap::create(builder, location);
  spvk::kMessage.set(trap, message);
  return trap;
}

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_REWRITE_TRAPS_H
