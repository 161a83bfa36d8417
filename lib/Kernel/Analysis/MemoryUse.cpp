//===- MemoryUse.cpp - The variables that a kernel uses -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/MemoryUse.h"

#include "SpvDialect/Kernel/IR/Types.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

spv::MemoryMeter::MemoryMeter(CallGraph &graph, LLVMLayout &layout)
    : graph(graph), layout(layout),
      reachability([this](Operation *symbol) { return getUses(symbol); },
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

  for (LLVM::LLVMFuncOp function : prefetched(functions)) {
    uint64_t size = frameSizes.lookup(function);
    frameSizes.erase(function);
    for (auto slot : function.getOps<LLVM::AllocaOp>())
      if (APInt count; matchPattern(slot.getArraySize(), m_ConstantInt(&count)))
        size += count.getLimitedValue() * layout.getSize(slot.getElemType());
    // Counting a function with its only caller leaves less for each kernel to
    // add.
    Operation *owner =
        isKernel(function) ? nullptr : onlyCallers.lookup(function);
    if (size)
      frameSizes[owner ? owner : function.getOperation()] += size;
  }
}

/// The callees and the globals of a function.
spv::Reachability::Nodes spv::MemoryMeter::getUses(Operation *symbol) {
  Reachability::Nodes used;
  auto function = dyn_cast<LLVM::LLVMFuncOp>(symbol);
  if (!function)
    return used;
  for (Operation &op : function.getOps()) {
    if (LLVM::LLVMFuncOp callee = graph.getCallee(&op))
      used.push_back(callee);
    if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
      if (auto global = graph.getSymbols().lookup<LLVM::GlobalOp>(
              address.getGlobalNameAttr().getAttr()))
        used.push_back(global);
  }
  return used;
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
