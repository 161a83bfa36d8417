//===- Names.h - The tables of builtins, read from instruction to name ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_BUILTINS_NAMES_H
#define SPVDIALECT_CONVERSION_BUILTINS_NAMES_H

#include "SpvDialect/Dialect/Grammar/Grammar.h"

namespace mlir::spv::builtins {

/// The name in the first row of `table` that gives `inst`, or an empty one.
template <typename Table>
llvm::StringRef findName(const Table &table, Inst inst) {
  for (const auto &row : table)
    if (row.inst == inst || row.unsignedInst == inst)
      return row.name;
  return {};
}

/// Leaves out the OpenCL.std instructions that have their builtin's name.
llvm::StringRef getMathName(Inst inst);
/// These two leave out "atomic_" and "_explicit".
llvm::StringRef getRelaxedAtomicName(Inst inst);
llvm::StringRef getOrderedAtomicName(Inst inst);
/// Leaves out "work_group_" or "sub_group_", and all reductions.
llvm::StringRef getCollectiveName(Inst inst);
llvm::StringRef getImageName(Inst inst);
llvm::StringRef getEnqueueName(Inst inst);

} // namespace mlir::spv::builtins

#endif // SPVDIALECT_CONVERSION_BUILTINS_NAMES_H
