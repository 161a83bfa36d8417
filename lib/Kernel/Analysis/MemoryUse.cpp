//===- MemoryUse.cpp - The variables that a kernel uses -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/MemoryUse.h"

#include "SpvDialect/Kernel/IR/Types.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

spv::MemoryMeter::MemoryMeter(CallGraph &graph, LLVMLayout &layout)
    : graph(graph), layout(layout),
      reachability([this](Operation *symbol) { return uses.lookup(symbol); },
                   [this](Operation *symbol) {
                     return isa<LLVM::GlobalOp>(symbol) ||
                            frameSizes.contains(symbol);
                   }) {
  SmallVector<LLVM::LLVMFuncOp> functions =
      graph.getReachable(graph.getKernels());
  // Null for a function with several callers.
  DenseMap<Operation *, Operation *> onlyCallers;
  for (LLVM::LLVMFuncOp function : functions)
    for (LLVM::LLVMFuncOp callee : graph.getCallees(function))
      if (Operation *&caller =
              onlyCallers.try_emplace(callee, function).first->second;
          caller != function)
        caller = nullptr;

  SmallVector<Operation *> ops =
      findOps(llvm::to_vector_of<Operation *>(functions),
              llvm::IsaPred<LLVM::AllocaOp, LLVM::AddressOfOp, LLVM::CallOp>);
  for (Operation *op : prefetchedOps(ops))
    note(op);
  for (LLVM::LLVMFuncOp function : functions) {
    uint64_t size = frameSizes.lookup(function);
    frameSizes.erase(function);
    // Counting a function with its only caller leaves less for each kernel to
    // add.
    Operation *owner =
        isKernel(function) ? nullptr : onlyCallers.lookup(function);
    if (size)
      frameSizes[owner ? owner : function.getOperation()] += size;
  }
}

void spv::MemoryMeter::note(Operation *op) {
  Operation *function = op->getParentOp();
  if (LLVM::LLVMFuncOp callee = graph.getCallee(op))
    uses[function].push_back(callee);
  if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
    if (auto global = graph.getSymbols().lookup<LLVM::GlobalOp>(
            address.getGlobalNameAttr().getAttr()))
      uses[function].push_back(global);
  if (auto slot = dyn_cast<LLVM::AllocaOp>(op))
    if (APInt count; matchPattern(slot.getArraySize(), m_ConstantInt(&count)))
      frameSizes[function] +=
          count.getLimitedValue() * layout.getSize(slot.getElemType());
}

spv::MemoryUse spv::MemoryMeter::measure(LLVM::LLVMFuncOp kernel) {
  MemoryUse use;
  for (Operation *symbol : reachability.find(kernel)) {
    auto global = dyn_cast<LLVM::GlobalOp>(symbol);
    if (!global) {
      use.privateSize += frameSizes.at(symbol);
      continue;
    }
    use.globals.push_back(global);
    if (global.getAddrSpace() == kLocalSpace)
      use.workgroupSize += layout.getSize(global.getType());
    if (global.getAddrSpace() == kInvocationSpace)
      use.privateSize += layout.getSize(global.getType());
  }
  return use;
}
