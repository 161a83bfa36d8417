//===- InlineDeviceFunctions.cpp - Inlines what needs its kernel ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A memref's type need not say where it lies, and collectives depend on the
// kernel's group size and control flow. Each call becomes a
// `scf.execute_region`, which can hold any body at any place.
//
//===----------------------------------------------------------------------===//

#include "DeviceForms.h"
#include "SpvDialect/Kernel/Rewrite/Inlining.h"
#include "UpstreamAttributes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

namespace mlir::spv {
#define GEN_PASS_DEF_INLINEDEVICEFUNCTIONSPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::device;

using DeviceCallGraph = CallGraphOf<func::FuncOp, func::CallOp>;

static bool dependsOnKernel(Operation *op) {
  if (isa<memref::AllocOp, memref::AllocaOp>(op))
    return getSpace(cast<MemRefType>(op->getResultTypes()[0])) ==
           Space::Workgroup;
  return isa<gpu::AllReduceOp, gpu::DynamicSharedMemoryOp,
             gpu::SubgroupBroadcastOp, gpu::SubgroupReduceOp, cf::AssertOp>(op);
}

static bool passesMemory(func::FuncOp function) {
  return llvm::any_of(llvm::concat<const Type>(function.getArgumentTypes(),
                                               function.getResultTypes()),
                      llvm::IsaPred<MemRefType, gpu::MMAMatrixType>);
}

/// Puts a copy of `callee` in the place of `call`, and gives the copy's calls.
static SmallVector<func::CallOp>
replaceCall(func::CallOp call, func::FuncOp callee, DeviceCallGraph &graph) {
  ValueRange results = DeviceBuilder(call).execute(
      callee.getBody(), call.getOperands(), call.getResultTypes());
  auto copy = cast<scf::ExecuteRegionOp>(call->getPrevNode());
  SmallVector<func::CallOp> calls = graph.findCalls(copy);
  replaceOp(call, results);
  // A chain of calls would otherwise nest as deep as it is long.
  if (copy.getRegion().hasOneBlock() &&
      isa<scf::YieldOp>(copy.getRegion().front().back())) {
    Block &body = copy.getRegion().front();
    copy->getBlock()->getOperations().splice(
        copy->getIterator(), body.getOperations(), body.begin(), --body.end());
    replaceOp(copy, body.back().getOperands());
  }
  return calls;
}

namespace {
struct InlineDeviceFunctionsPass
    : Stage<
          spv::impl::InlineDeviceFunctionsPassBase<InlineDeviceFunctionsPass>> {
  LogicalResult run(ModuleOp module) override {
    DeviceCallGraph graph(module);
    if (failed(requireForms(module, getArgument(), kNoAffine)) ||
        failed(graph.refuseRecursion()))
      return failure();
    DenseSet<Operation *> dependent =
        graph.findRunning([](Operation &op) { return dependsOnKernel(&op); });
    auto isInlined = [&](func::FuncOp function) {
      return dependent.contains(function) || passesMemory(function);
    };
    SmallVector<func::FuncOp> kept, dropped;
    for (func::FuncOp function : graph.getDefinitions())
      (isInlined(function) && function.isPrivate() ? dropped : kept)
          .push_back(function);

    InliningPlan<DeviceCallGraph> plan(graph, isInlined);
    if (failed(plan.checkGrowth(kept, "the calls here that pass memrefs or "
                                      "lead to collectives must be inlined")))
      return failure();
    for (func::FuncOp function : kept)
      plan.inlineInto(function, [&](func::CallOp call, func::FuncOp callee) {
        return replaceCall(call, callee, graph);
      });
    for (func::FuncOp function : dropped)
      function.erase();
    return success();
  }
};
} // namespace
