//===- Bodies.cpp - Translates the bodies of functions, in parallel -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A body may add symbols to the module, such as a built-in variable at its
// first use. Their names and order must not depend on the threads, and neither
// must an error. So threads only try: they leave a function as it is if it
// needs a new symbol or has an error. One thread then translates those that are
// left, in order, with the result that it would have had alone.
//
//===----------------------------------------------------------------------===//

#include "FunctionTranslator.h"

#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Support/Prefetch.h"
#include "llvm/Support/Threading.h"

#include <atomic>

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::from_llvm;

/// Functions are tried in batches that grow by this factor. The first few add
/// most symbols, so few of the later attempts are in vain.
static constexpr size_t kBatchGrowth = 4;

static void eraseBody(Region &body) {
  SmallVector<Block *> blocks = getBlocks(body);
  for (Block *block : prefetchedBlocks(blocks))
    block->dropAllReferences();
  for (Block *block : prefetchedBlocks(blocks))
    block->erase();
}

/// Empties the source of each function that it has translated.
void ModuleTranslator::tryBodiesInParallel(
    ArrayRef<LLVM::LLVMFuncOp> definitions) {
  // MLIR hands the workers' diagnostics to this thread. Those of any other
  // thread are about another module in the same context.
  uint64_t caller = llvm::get_threadid();
  ScopedDiagnosticHandler silence(source.getContext(), [&](Diagnostic &) {
    return success(llvm::get_threadid() == caller);
  });
  std::atomic<bool> anyForbidsContraction = false;
  forEachShare(definitions, [&](ArrayRef<LLVM::LLVMFuncOp> share) {
    ModuleTranslator reader(this);
    for (LLVM::LLVMFuncOp function : share) {
      reader.types.startFunction(types);
      if (succeeded(FunctionTranslator(reader, function).translate()) &&
          succeeded(reader.checkLimits(function.getLoc())))
        eraseBody(function.getBody());
      else
        eraseBody(getFunction(function.getSymNameAttr()).getBody());
    }
    if (reader.forbidsContraction)
      anyForbidsContraction = true;
  });
  forbidsContraction |= anyForbidsContraction;
}

LogicalResult
ModuleTranslator::translateBodies(ArrayRef<LLVM::LLVMFuncOp> definitions) {
  // With debug information, nearly every function adds symbols.
  bool usesThreads = source.getContext()->getNumThreads() > 1 && !debugInfo;
  for (size_t size = 1; !definitions.empty(); size *= kBatchGrowth) {
    ArrayRef<LLVM::LLVMFuncOp> batch = definitions.take_front(size);
    definitions = definitions.drop_front(batch.size());
    if (usesThreads && batch.size() > 1)
      tryBodiesInParallel(batch);
    for (LLVM::LLVMFuncOp function : batch) {
      if (function.isExternal())
        continue;
      builder.setLoc(function.getLoc());
      types.startFunction(types);
      if (failed(FunctionTranslator(*this, function).translate()) ||
          failed(checkLimits(function.getLoc())))
        return failure();
      // This halves the peak memory of a large module.
      eraseBody(function.getBody());
    }
  }
  return success();
}
