//===- Uniformity.h - What may differ within a workgroup --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_ANALYSIS_UNIFORMITY_H
#define SPVDIALECT_ANALYSIS_UNIFORMITY_H

#include "SpvDialect/Dialect/IR/StructureOps.h"

namespace mlir::spv {

/// Works on any graph, in nearly linear time. It takes the module to be free of
/// data races, so that plain loads from one address agree.
class UniformityAnalysis {
public:
  explicit UniformityAnalysis(ModuleOp module);
  /// Answers only for `functions`, which must include their callers and
  /// callees.
  UniformityAnalysis(ModuleOp module, ArrayRef<FunctionOp> functions);

  bool isDivergent(Value value) const {
    return divergentValues.contains(value);
  }
  /// A branch, in the block's function or a caller, by which only some
  /// invocations may reach `block`. Null if there is none.
  Operation *getDivergentBranch(Block *block) const {
    return divergentBranches.lookup(block);
  }

private:
  friend class UniformitySolver;
  DenseSet<Value> divergentValues;
  DenseMap<Block *, Operation *> divergentBranches;
};

/// Whether every invocation of the workgroup must reach `op` together.
bool isWorkgroupBarrier(Operation *op);

} // namespace mlir::spv

#endif // SPVDIALECT_ANALYSIS_UNIFORMITY_H
