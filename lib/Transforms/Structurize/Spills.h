//===- Spills.h - Values that pass through variables ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Phis would have to carry such a value through every block on its way, which
// takes quadratic space. Drivers promote the variables again.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_STRUCTURIZE_SPILLS_H
#define SPVDIALECT_LIB_TRANSFORMS_STRUCTURIZE_SPILLS_H

#include "SpvDialect/Dialect/IR/StructureOps.h"

namespace mlir::spv::structurize {

class Spills {
public:
  explicit Spills(FunctionOp function) : function(function) {}

  /// These add ops to the end of `at`, which has no terminator yet. They pass
  /// the arguments of `target`, whatever the way from the one to the other.
  void storeArguments(Block *target, ValueRange values, Block *at);
  SmallVector<Value> loadArguments(Block *target, Block *at);

  /// Reloads or recomputes each value where it no longer dominates its use.
  void repairDominance();

  /// Whether some value could not be passed, which has been reported.
  bool hasFailed = false;

private:
  Value addVariable(Value contents);
  Value getArgumentVariable(BlockArgument argument);
  Value getCopyVariable(Value value);

  FunctionOp function;
  /// For what a block argument will be, and for what a value last was.
  DenseMap<Value, Value> argumentVariables, copyVariables;
};

} // namespace mlir::spv::structurize

#endif // SPVDIALECT_LIB_TRANSFORMS_STRUCTURIZE_SPILLS_H
