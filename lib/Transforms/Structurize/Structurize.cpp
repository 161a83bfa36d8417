//===- Structurize.cpp - The spv-structurize pass -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Graph.h"
#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Dialect/IR/Unstructured.h"
#include "SpvDialect/Kernel/Analysis/CallGraph.h"
#include "SpvDialect/Support/Prefetch.h"
#include "SpvDialect/Transforms/Structurize/Passes.h"
#include "mlir/IR/Threading.h"

namespace mlir::spv {
#define GEN_PASS_DEF_STRUCTURIZEPASS
#include "SpvDialect/Transforms/Structurize/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::structurize;

/// The strongest convergence that each callee has, itself or in its own.
static CalleeConvergence summarizeFunctions(spv::ModuleOp module) {
  CallGraphOf<FunctionOp, FunctionCallOp> graph(module);
  CalleeConvergence summaries;
  // Nothing may call an entry point.
  DenseSet<Attribute> entryPoints;
  for (Operation &op : module.getOps())
    if (isInst(&op, Inst::EntryPoint))
      entryPoints.insert(
          op.getAttrOfType<FlatSymbolRefAttr>("entry_point").getAttr());
  auto called =
      llvm::filter_to_vector(graph.getDefinitions(), [&](FunctionOp function) {
        return !entryPoints.contains(function.getSymNameAttr());
      });
  for (Convergence level : {Convergence::Subgroup, Convergence::Barrier}) {
    DenseSet<Operation *> running =
        graph.findRunning(called, [&](Operation &op) {
          return getConvergence(&op, CalleeConvergence()) >= level;
        });
    if (running.empty())
      break;
    for (Operation *function : running)
      summaries[SymbolTable::getSymbolName(function)] = level;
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
  auto results = mapInParallel(ArrayRef(functions), [&](FunctionOp function) {
    return failed(structurizeFunction(function, callees));
  });
  return failure(llvm::is_contained(results, true));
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
