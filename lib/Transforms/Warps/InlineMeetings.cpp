//===- InlineMeetings.cpp - Brings warp ops and barriers into kernels -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Analysis/UniformBuiltIns.h"
#include "SpvDialect/Kernel/IR/Lanes.h"
#include "SpvDialect/Kernel/Rewrite/Inlining.h"
#include "SpvDialect/Transforms/Common/Passes.h"
#include "SpvDialect/Transforms/Warps/Passes.h"
#include "Words.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::spv {
#define GEN_PASS_DEF_INLINEMEETINGSPASS
#include "SpvDialect/Transforms/Warps/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::warps {

using Functions = DenseSet<Operation *>;

/// No known device has smaller subgroups.
constexpr uint32_t kFewestLanes = 4;

/// Moves what functions assume about subgroups to their kernels, except where
/// it is sure to hold.
static void gatherAssumptions(CallGraph &graph, const TargetEnv &target) {
  SmallVector<LLVM::LLVMFuncOp> functions =
      graph.getReachable(graph.getDefinitions());
  for (spvk::Key<IntegerAttr> key : {spvk::kMinLanes, spvk::kExactLanes}) {
    for (LLVM::LLVMFuncOp function : functions)
      for (LLVM::LLVMFuncOp callee : graph.getCallees(function))
        if (getNumber(callee, key) > getNumber(function, key))
          setNumber(function, key, getNumber(callee, key));
    for (LLVM::LLVMFuncOp function : functions)
      if (!isKernel(function))
        key.remove(function);
  }
  ArrayRef<uint32_t> stated = target.getSubgroupSizes();
  for (LLVM::LLVMFuncOp kernel : graph.getKernels())
    if (spvk::kExactLanes.get(kernel) ||
        getNumber(kernel, spvk::kMinLanes) <=
            kernel.getIntelReqdSubGroupSize().value_or(
                stated.empty() ? kFewestLanes : stated.front()))
      spvk::kMinLanes.remove(kernel);
}

static bool isConvergent(Operation &op) {
  return getInfo(getInst(&op)).is(InstInfo::Convergent);
}

/// The native path numbers the work-items anew, so it must see all such ops.
static bool readsOwnPlace(Operation &op) {
  auto read = dyn_cast<spvk::BuiltInOp>(op);
  return read ? !isUniform(read.getVariable(), Scope::Workgroup)
              : isa<spvk::WarpLaneOp>(op);
}

static LogicalResult inlineInto(mlir::ModuleOp module,
                                ArrayRef<LLVM::LLVMFuncOp> kernels,
                                const Functions &callees) {
  if (kernels.empty())
    return success();
  CallGraph graph(module);
  LLVMLayout layout(module);
  InliningPlan<CallGraph> plan(
      graph, [&](LLVM::LLVMFuncOp callee) { return callees.contains(callee); });
  if (failed(plan.checkGrowth(kernels,
                              "this kernel's calls that lead to a barrier or "
                              "a warp operation must be inlined")))
    return failure();
  for (LLVM::LLVMFuncOp kernel : kernels)
    inlineCalls(kernel, plan, layout);
  return success();
}

/// Erases what only inlined calls used, and the functions in `withWarps`.
static void eraseLeftovers(mlir::ModuleOp module, const Functions &withWarps) {
  CallGraph graph(module);
  SmallVector<LLVM::LLVMFuncOp> definitions = graph.getDefinitions();
  auto isKept = [&](LLVM::LLVMFuncOp function) {
    return isKernel(function) || (!withWarps.contains(function) &&
                                  !llvm::is_contained({LLVM::Linkage::Private,
                                                       LLVM::Linkage::Internal},
                                                      function.getLinkage()));
  };
  Functions used(llvm::from_range, graph.getReachable(llvm::filter_to_vector(
                                       definitions, isKept)));
  for (LLVM::LLVMFuncOp function : definitions)
    if (!used.contains(function))
      function.erase();
}

namespace {
struct InlineMeetings : impl::InlineMeetingsPassBase<InlineMeetings> {
  LogicalResult run(mlir::ModuleOp module) override {
    if (!spvk::kWarps.get(module))
      return leaveUnchanged();
    spvk::TargetAttr target = findTarget(module, "", "opencl");
    if (!target)
      return failure();
    CallGraph graph(module);
    gatherAssumptions(graph, target.getValue());
    Functions withWarps = graph.findRunning(
        [](Operation &op) { return Meeting::get(&op).has_value(); });
    if (graph.getKernels().empty())
      for (LLVM::LLVMFuncOp function : graph.getDefinitions())
        if (withWarps.contains(function))
          return emitError(function.getLoc(),
                           "this function has warp operations, so it must be "
                           "compiled together with the kernels that call it");

    Functions callees = graph.findRunning(isConvergent);
    SmallVector<LLVM::LLVMFuncOp> warpKernels, barrierKernels;
    for (LLVM::LLVMFuncOp kernel : graph.getKernels()) {
      if (withWarps.contains(kernel) || spvk::kExactLanes.get(kernel)) {
        spvk::kEarlyReturns.set(kernel);
        warpKernels.push_back(kernel);
      } else if (spvk::kMinLanes.get(kernel)) {
        warpKernels.push_back(kernel);
      } else if (spvk::kEarlyReturns.get(kernel) && callees.contains(kernel)) {
        barrierKernels.push_back(kernel);
      }
    }
    if (withWarps.empty() && warpKernels.empty() && barrierKernels.empty())
      return success();
    if (failed(inlineInto(module, barrierKernels, callees)))
      return failure();
    callees.insert_range(withWarps);
    callees.insert_range(graph.findRunning(readsOwnPlace));
    if (failed(inlineInto(module, warpKernels, callees)))
      return failure();
    eraseLeftovers(module, withWarps);

    OpPassManager promotion(mlir::ModuleOp::getOperationName());
    promotion.addPass(createPromoteAllocasPass());
    return runPipeline(promotion, module);
  }
};
} // namespace

} // namespace mlir::spv::warps
