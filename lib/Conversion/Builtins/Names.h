//===- Names.h - The tables of builtins, read from instruction to name ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_BUILTINS_NAMES_H
#define SPVDIALECT_LIB_CONVERSION_BUILTINS_NAMES_H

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

/// Whether `name` is `__spirv_` and then an instruction or a built-in variable.
/// Any other function with that prefix is the program's own.
bool isSpirvName(llvm::StringRef name);

enum class Shape : uint8_t {
  /// Three `size_t`, and 0 in any further dimension.
  Ids,
  /// Three `size_t`, and 1 in any further dimension.
  Sizes,
  Index,
  Word,
  Mask,
};

/// A built-in variable, and the function and the intrinsic that read it.
struct Variable {
  llvm::StringLiteral name;
  Shape shape;
  llvm::StringLiteral function;
  llvm::StringLiteral intrinsic = "";
};

/// Takes the name of a variable or of its intrinsic. Null if there is none.
const Variable *lookupVariable(llvm::StringRef name);

} // namespace mlir::spv::builtins

#endif // SPVDIALECT_LIB_CONVERSION_BUILTINS_NAMES_H
