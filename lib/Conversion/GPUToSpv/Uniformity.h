//===- Uniformity.h - Which ops all the work-items of a group run together ===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_UNIFORMITY_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_UNIFORMITY_H

#include "DeviceBuilder.h"

namespace mlir::spv::device {

/// The built-in variable that an op such as `gpu.thread_id` reads.
std::optional<BuiltIn> getBuiltIn(Operation *op);

/// Follows what differs between the work-items of a workgroup or of a subgroup,
/// from their ids to the branches that depend on them.
class Uniformity {
public:
  Uniformity(mlir::ModuleOp module, Scope scope);

  /// Whether all the work-items run `op` together, or none does.
  bool isConvergent(Operation *op) const;

private:
  /// The results of `op` that may differ even where its operands do not.
  ValueRange getVaryingResults(Operation *op) const;
  void taint(ValueRange values);
  void diverge(Operation *op);
  void follow(OpOperand &use);

  Scope scope;
  DenseSet<Value> varying;
  SmallVector<Value> worklist;
  /// Ops whose regions, and regions whose later blocks, only some may enter.
  DenseSet<Operation *> divergentOps;
  DenseSet<Region *> divergentRegions;
};

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_UNIFORMITY_H
