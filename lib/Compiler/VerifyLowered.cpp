//===- VerifyLowered.cpp - Verifies the result of a lowering --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CompilerDetail.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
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
      if (failed(verify(global)) || failed(verifySymbolUses(global, symbols)))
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
    for (FunctionOp function : batch)
      for (Block &block : function)
        block.recomputeOpOrder();
  });
  llvm::ThreadPoolTaskGroup tasks(context->getThreadPool());
  bool isRead = false;
  tasks.async([&] { isRead = succeeded(read()); });
  bool isValid = succeeded(verifyInBatches(module));
  tasks.wait();
  return success(isValid && isRead);
}
