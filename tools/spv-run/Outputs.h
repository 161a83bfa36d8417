//===- Outputs.h - Saves all results or none --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_SPV_RUN_OUTPUTS_H
#define SPVDIALECT_TOOLS_SPV_RUN_OUTPUTS_H

#include "Arguments.h"

namespace mlir::spv::run {

/// Refuses, before any work is done, outputs that could not be saved.
llvm::Error checkOutputs(llvm::ArrayRef<Argument> arguments);

/// Writes every output beside its destination, and only then renames them.
llvm::Error saveOutputs(llvm::ArrayRef<Argument> arguments);

} // namespace mlir::spv::run

#endif // SPVDIALECT_TOOLS_SPV_RUN_OUTPUTS_H
