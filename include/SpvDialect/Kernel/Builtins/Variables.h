//===- Variables.h - OpenCL's built-in variables ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_BUILTINS_VARIABLES_H
#define SPVDIALECT_KERNEL_BUILTINS_VARIABLES_H

#include "SpvDialect/Dialect/IR/Enums.h"

namespace mlir::spv::builtins {

/// Whether `name` is `__spirv_` and then an instruction or a built-in variable.
/// Any other function with that prefix is the program's own.
bool isSpirvName(StringRef name);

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
  BuiltIn builtIn;
  Shape shape;
  StringLiteral function;
  StringLiteral intrinsic = "";
};

ArrayRef<Variable> getVariables();

/// Takes the name of a variable or of its intrinsic. Null if there is none.
const Variable *lookupVariable(StringRef name);

} // namespace mlir::spv::builtins

#endif // SPVDIALECT_KERNEL_BUILTINS_VARIABLES_H
