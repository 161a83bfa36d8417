//===- PassDynamicSharedMemory.cpp - Shared arrays without a size ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/CallGraph.h"
#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/Symbols.h"
#include "SpvDialect/Transforms/Common/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_PASSDYNAMICSHAREDMEMORYPASS
#include "SpvDialect/Transforms/Common/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;

static bool isDynamic(LLVM::GlobalOp global) {
  auto array = dyn_cast<LLVM::LLVMArrayType>(global.getType());
  return global.getAddrSpace() == kLocalSpace && array &&
         array.getNumElements() == 0 && !global.getValueOrNull() &&
         !global.getInitializerBlock();
}

static void addParameter(LLVM::LLVMFuncOp function, uint64_t alignment) {
  Builder builder(function);
  SmallVector<DictionaryAttr> attributes;
  function.getAllArgAttrs(attributes);
  attributes.push_back(builder.getDictionaryAttr(
      builder.getNamedAttr(LLVM::LLVMDialect::getAlignAttrName(),
                           builder.getI64IntegerAttr(alignment))));
  function.front().addArgument(
      LLVM::LLVMPointerType::get(function.getContext(), kLocalSpace),
      function.getLoc());
  function.setFunctionType(LLVM::LLVMFunctionType::get(
      function.getFunctionType().getReturnType(),
      llvm::to_vector(function.front().getArgumentTypes())));
  function.setAllArgAttrs(attributes);
  // What was other memory is now an argument's.
  function.removeMemoryEffectsAttr();
  // A caller in another module would not pass the memory.
  if (!isKernel(function)) {
    function.setLinkage(LLVM::Linkage::Internal);
    function.setVisibility_(LLVM::Visibility::Default);
  }
}

static Value getMemory(Operation *op) {
  return op->getParentOfType<LLVM::LLVMFuncOp>().getArguments().back();
}

namespace {
struct PassDynamicSharedMemoryPass
    : spv::impl::PassDynamicSharedMemoryPassBase<PassDynamicSharedMemoryPass> {
  LogicalResult run(ModuleOp module) override {
    SmallVector<LLVM::GlobalOp> arrays =
        llvm::filter_to_vector(module.getOps<LLVM::GlobalOp>(), isDynamic);
    if (arrays.empty() ||
        llvm::none_of(module.getOps<LLVM::LLVMFuncOp>(), isKernel)) {
      markAllAnalysesPreserved();
      return success();
    }
    LLVMLayout layout(module);
    DenseSet<StringAttr> names;
    uint64_t alignment = 1;
    for (LLVM::GlobalOp array : arrays) {
      names.insert(array.getSymNameAttr());
      alignment = std::max(
          alignment,
          array.getAlignment().value_or(layout.getAlignment(array.getType())));
    }
    auto isUse = [&](Operation *op) {
      return names.contains(getUsedSymbol(op));
    };
    SmallVector<Operation *> uses = findOps(module, isUse);
    for (Operation *use : uses)
      if (!use->getParentOfType<LLVM::LLVMFuncOp>())
        return emitError(use->getLoc(),
                         "an initializer cannot hold the address of dynamic "
                         "shared memory; store it at run time");

    CallGraph graph(module);
    DenseSet<Operation *> users =
        graph.findRunning([&](Operation &op) { return isUse(&op); });
    CallGraph::Callers callers = graph.findCallers();
    SmallVector<LLVM::CallOp> calls;
    for (LLVM::LLVMFuncOp function : graph.getDefinitions()) {
      if (!users.contains(function))
        continue;
      addParameter(function, alignment);
      calls.append(callers[function]);
    }
    for (LLVM::CallOp call : calls) {
      call.getCalleeOperandsMutable().append(getMemory(call));
      call.removeArgAttrsAttr();
      call.removeMemoryEffectsAttr();
    }
    for (Operation *use : uses) {
      use->getResult(0).replaceAllUsesWith(getMemory(use));
      use->erase();
    }
    eraseUnusedSymbols(module, graph.getSymbols());
    return success();
  }
};
} // namespace
