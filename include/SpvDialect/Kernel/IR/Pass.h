//===- Pass.h - The base of passes on the kernel IR -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pass derives from this through `KernelPass` in Forms.td, which also states
// its contract.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_IR_PASS_H
#define SPVDIALECT_KERNEL_IR_PASS_H

#include "SpvDialect/Kernel/IR/Attributes.h"
#include "SpvDialect/Kernel/IR/Forms.h"
#include "mlir/Pass/Pass.h"

namespace mlir::spv {

/// The target that `option` spells. If that is empty, it is the one that the
/// attributes on or around `op` name, or else `otherwise`. Reports a malformed
/// target, and then gives null.
spvk::TargetAttr findTarget(Operation *op, StringRef option,
                            StringRef otherwise);

class KernelPassBase : public OperationPass<mlir::ModuleOp> {
protected:
  using OperationPass::OperationPass;

  /// Does the pass's work, on a module that is in the forms that it needs.
  virtual LogicalResult run(mlir::ModuleOp module) = 0;

  /// Refuses a module that is not in `forms`. A pass calls this itself for
  /// what it needs only with some targets or options.
  LogicalResult require(spvk::Forms forms);

  /// Ends a pass that finds nothing to do, and keeps the analyses for the next.
  LogicalResult leaveUnchanged() {
    markAllAnalysesPreserved();
    return success();
  }

  /// States forms that the pass leaves only with some targets or options.
  void state(spvk::Forms forms);

  void runWithContract(spvk::Forms needs, spvk::Forms leaves,
                       spvk::Forms breaks);
};

/// The parameters are masks of spvk::Forms.
template <uint32_t Needs, uint32_t Leaves, uint32_t Breaks>
class KernelPass : public KernelPassBase {
protected:
  using KernelPassBase::KernelPassBase;

  void runOnOperation() final {
    runWithContract(spvk::Forms(Needs), spvk::Forms(Leaves),
                    spvk::Forms(Breaks));
  }
};

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_IR_PASS_H
