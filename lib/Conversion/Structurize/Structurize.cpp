//===- Structurize.cpp - The spv-structurize pass -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Graph.h"
#include "SpvDialect/Conversion/Structurize/Passes.h"
#include "SpvDialect/Dialect/IR/Unstructured.h"
#include "mlir/IR/Threading.h"

namespace mlir::spv {
#define GEN_PASS_DEF_STRUCTURIZEPASS
#include "SpvDialect/Conversion/Structurize/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::structurize;

static CalleeConvergence summarizeFunctions(spv::ModuleOp module) {
  CalleeConvergence summaries;
  DenseMap<StringAttr, SmallVector<StringAttr, 2>> callers;
  SmallVector<std::pair<StringAttr, Convergence>> pending;
  for (auto function : module.getOps<FunctionOp>()) {
    Convergence own = Convergence::None;
    for (Operation &op : function.getOps()) {
      own = std::max(own, getConvergence(&op, summaries));
      if (auto call = dyn_cast<FunctionCallOp>(op))
        callers[call.getCalleeAttr().getAttr()].push_back(
            function.getSymNameAttr());
    }
    pending.emplace_back(function.getSymNameAttr(), own);
  }
  while (!pending.empty()) {
    auto [name, convergence] = pending.pop_back_val();
    if (summaries.lookup(name) >= convergence)
      continue;
    summaries[name] = convergence;
    for (StringAttr caller : callers[name])
      pending.emplace_back(caller, convergence);
  }
  return summaries;
}

static LogicalResult structurizeFunction(FunctionOp function,
                                         const CalleeConvergence &callees) {
  Graph graph(function, callees);
  if (failed(findLoops(graph)))
    return failure();
  graph.findDominators();
  extendLoops(graph);
  planNesting(graph);
  if (failed(buildConstructs(graph)))
    return failure();
  if (graph.hasNewPaths)
    graph.spills.repairDominance();
  return failure(graph.spills.hasFailed);
}

static LogicalResult structurizeModule(spv::ModuleOp module) {
  SmallVector<FunctionOp> functions;
  for (auto function : module.getOps<FunctionOp>())
    if (function->removeDiscardableAttr(kUnstructuredAttrName) &&
        !function.isExternal())
      functions.push_back(function);
  if (functions.empty())
    return success();
  CalleeConvergence callees = summarizeFunctions(module);
  return failableParallelForEach(
      module.getContext(), functions, [&](FunctionOp function) {
        return structurizeFunction(function, callees);
      });
}

namespace {
struct StructurizePass : spv::impl::StructurizePassBase<StructurizePass> {
  void runOnOperation() override {
    getOperation()->walk<WalkOrder::PreOrder>([&](spv::ModuleOp module) {
      if (failed(structurizeModule(module)))
        signalPassFailure();
      return WalkResult::skip();
    });
  }
};
} // namespace
