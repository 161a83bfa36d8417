//===- MemorySlots.h - mem2reg and SROA on spv ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_TRANSFORMS_MEMORYSLOTS_H
#define SPVDIALECT_DIALECT_TRANSFORMS_MEMORYSLOTS_H

#include "mlir/IR/DialectRegistry.h"

namespace mlir::spv {

/// Makes MLIR's `--mem2reg` and `--sroa` work on the variables of `spv`
/// functions. `registerDialects` calls this.
void registerMemorySlotInterfaces(DialectRegistry &registry);

} // namespace mlir::spv

#endif // SPVDIALECT_DIALECT_TRANSFORMS_MEMORYSLOTS_H
