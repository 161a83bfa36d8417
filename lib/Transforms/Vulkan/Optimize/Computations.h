//===- Computations.h - What ops do and cost --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_OPTIMIZE_COMPUTATIONS_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_OPTIMIZE_COMPUTATIONS_H

#include "SpvDialect/Kernel/Analysis/CallGraph.h"
#include "SpvDialect/Kernel/IR/Ops.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "SpvDialect/Kernel/Rewrite/Simplify.h"

namespace mlir::spv {

/// The ops that neither touch memory nor involve other work-items. Calls of the
/// math library and of the helpers for halves are among them.
class Computations {
public:
  explicit Computations(CallGraph &graph)
      : graph(graph),
        impure(graph.findRunning(graph.getOthers(), [](Operation &op) {
          return !isa<LLVM::CallOp, LLVM::LLVMFuncOp>(op) && !onlyComputes(&op);
        })) {}

  bool contains(Operation *op) const {
    LLVM::LLVMFuncOp callee = graph.getCallee(op);
    return callee ? !isKernel(callee) && !impure.contains(callee)
                  : onlyComputes(op);
  }

  CallGraph &graph;

private:
  static bool onlyComputes(Operation *op) {
    return isa<spvk::SpecConstantOp>(op) || isEffectFree(op);
  }

  DenseSet<Operation *> impure;
};

/// Roughly how many operations `op` is once the driver has inlined it. A
/// function that must stay a call is large or cold, and fits no budget.
inline uint64_t estimateSize(Operation &op, const CallGraph &graph) {
  constexpr uint64_t kUsualFunction = 24, kLargeFunction = 1 << 16;
  if (LLVM::LLVMFuncOp callee = graph.getCallee(&op))
    return callee.isNoInline() ? kLargeFunction : kUsualFunction;
  // A CPU driver spells out each of these, and takes minutes over a few dozen.
  if (llvm::any_of(op.getResultTypes(), [](Type type) {
        return isHandle(type, "CooperativeMatrixKHR");
      }))
    return kLargeFunction;
  return !op.hasTrait<OpTrait::ConstantLike>();
}

} // namespace mlir::spv

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_OPTIMIZE_COMPUTATIONS_H
