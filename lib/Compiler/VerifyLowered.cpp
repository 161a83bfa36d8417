//===- VerifyLowered.cpp - Verifies the result of a lowering --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CompilerDetail.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Kernel/Analysis/FlowGraph.h"
#include "SpvDialect/Support/Prefetch.h"
#include "mlir/IR/Verifier.h"

#include <atomic>

using namespace mlir;

static LogicalResult verifySymbolUses(Operation *root,
                                      SymbolTableCollection &symbols) {
  WalkResult result = root->walk([&](SymbolUserOpInterface user) {
    return WalkResult(user.verifySymbolUses(symbols));
  });
  return failure(result.wasInterrupted());
}

static LogicalResult verifyWithUses(Operation *op,
                                    SymbolTableCollection &symbols) {
  return failure(failed(verify(op)) || failed(verifySymbolUses(op, symbols)));
}

/// Whether `block` is a list of ops without regions, of which only the last
/// leads elsewhere.
static bool isWellFormed(Block *block) {
  if (block->empty() || !block->back().hasTrait<OpTrait::IsTerminator>())
    return false;
  for (Block *next : block->getSuccessors())
    if (next->getParent() != block->getParent() || next->isEntryBlock())
      return false;
  return llvm::all_of(*block, [&](Operation &op) {
    return !op.getNumRegions() &&
           !llvm::is_contained(op.getOperands(), Value()) &&
           (!op.hasSuccessors() || &op == &block->back());
  });
}

/// `mlir::verify` would take all of a function on one thread, and look each
/// block up in hash tables. So it gets only the ops of a large function, unless
/// there is a fault in the control flow for it to report.
static LogicalResult verifyLarge(spv::FunctionOp function,
                                 SymbolTableCollection &symbols) {
  SmallVector<Block *> blocks = spv::getBlocks(function.getBody());
  if (!spv::allRuns(blocks,
                    [](auto run) { return llvm::all_of(run, isWellFormed); }) ||
      !spv::definitionsDominateUses(function.getBody()))
    return verifyWithUses(function, symbols);
  for (NamedAttribute attribute : function->getDiscardableAttrs())
    if (Dialect *dialect = attribute.getNameDialect();
        dialect &&
        failed(dialect->verifyOperationAttribute(function, attribute)))
      return failure();
  auto areValid = [&](ArrayRef<Block *> run) {
    for (Block *block : run)
      for (Operation &op : *block)
        if (failed(verifyWithUses(&op, symbols)))
          return false;
    return true;
  };
  OperationName name = function->getName();
  return success(succeeded(name.verifyInvariants(function)) &&
                 spv::allRuns(blocks, areValid) &&
                 succeeded(name.verifyRegionInvariants(function)));
}

static LogicalResult verifyGlobal(Operation *global,
                                  SymbolTableCollection &symbols) {
  auto function = dyn_cast<spv::FunctionOp>(global);
  return function && spv::isLarge(function.getBody())
             ? verifyLarge(function, symbols)
             : verifyWithUses(global, symbols);
}

/// Verifies as `mlir::verify` does. That would check the uses of symbols in a
/// walk of its own, on one thread and long after the ops have left the cache.
static LogicalResult verifyInBatches(spv::ModuleOp module) {
  auto globals = llvm::to_vector(llvm::make_pointer_range(module.getOps()));
  DenseSet<StringAttr> names;
  for (Operation *global : globals)
    if (isa<SymbolOpInterface>(global) &&
        !names.insert(SymbolTable::getSymbolName(global)).second)
      return verify(module);

  SymbolTableCollection tables;
  LockedSymbolTableCollection symbols(tables);
  std::atomic<bool> isValid = true;
  spv::forEachBatch(ArrayRef(globals), [&](ArrayRef<Operation *> batch) {
    for (Operation *global : batch)
      if (failed(verifyGlobal(global, symbols)))
        isValid = false;
  });
  return success(isValid &&
                 succeeded(module->getName().verifyInvariants(module)) &&
                 succeeded(module.verifyRegions()));
}

LogicalResult spv::detail::verifyWhile(spv::ModuleOp module,
                                       function_ref<LogicalResult()> read) {
  MLIRContext *context = module.getContext();
  if (!context->isMultithreadingEnabled())
    return failure(failed(verifyInBatches(module)) || failed(read()));
  // Otherwise the verifier would write to the blocks, to number their ops.
  auto functions = llvm::to_vector(module.getOps<FunctionOp>());
  forEachBatch(ArrayRef(functions), [](ArrayRef<FunctionOp> batch) {
    for (FunctionOp function : batch) {
      SmallVector<Block *> blocks = getBlocks(function.getBody());
      for (Block *block : prefetchedBlocks(blocks))
        block->recomputeOpOrder();
    }
  });
  llvm::ThreadPoolTaskGroup tasks(context->getThreadPool());
  bool isRead = false;
  tasks.async([&] { isRead = succeeded(read()); });
  bool isValid = succeeded(verifyInBatches(module));
  tasks.wait();
  return success(isValid && isRead);
}
