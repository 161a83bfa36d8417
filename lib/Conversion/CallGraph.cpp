//===- CallGraph.cpp - Which functions each kernel reaches ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/CallGraph.h"

#include "SpvDialect/Conversion/LLVMLayout.h"
#include "SpvDialect/Conversion/ShaderForm.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

spv::CallGraph::CallGraph(mlir::ModuleOp module)
    : symbols(module), kernels(llvm::filter_to_vector(
                           module.getOps<LLVM::LLVMFuncOp>(), isKernel)) {}

LLVM::LLVMFuncOp spv::CallGraph::getCallee(Operation *op) {
  auto call = dyn_cast<LLVM::CallOp>(op);
  if (!call || !call.getCalleeAttr())
    return nullptr;
  auto callee =
      symbols.lookup<LLVM::LLVMFuncOp>(call.getCalleeAttr().getAttr());
  return callee && !callee.isExternal() ? callee : nullptr;
}

ArrayRef<LLVM::LLVMFuncOp>
spv::CallGraph::getCallees(LLVM::LLVMFuncOp function) {
  auto [entry, isNew] = callees.try_emplace(function);
  if (isNew)
    for (Operation &op : function.getOps())
      if (LLVM::LLVMFuncOp callee = getCallee(&op))
        entry->second.push_back(callee);
  return entry->second;
}

SmallVector<LLVM::LLVMFuncOp>
spv::CallGraph::getReachable(ArrayRef<LLVM::LLVMFuncOp> roots,
                             function_ref<bool(LLVM::LLVMFuncOp)> skip) {
  SmallVector<LLVM::LLVMFuncOp> order;
  llvm::SmallDenseSet<Operation *, 8> seen;
  // Each entry is a function and the number of its callees that are done.
  SmallVector<std::pair<LLVM::LLVMFuncOp, size_t>> stack;
  auto visit = [&](LLVM::LLVMFuncOp function) {
    if (seen.insert(function).second && !(skip && skip(function)))
      stack.emplace_back(function, 0);
  };
  for (LLVM::LLVMFuncOp root : roots) {
    visit(root);
    while (!stack.empty()) {
      auto &[function, done] = stack.back();
      ArrayRef<LLVM::LLVMFuncOp> called = getCallees(function);
      if (done < called.size())
        visit(called[done++]);
      else
        order.push_back(stack.pop_back_val().first);
    }
  }
  return order;
}

DenseSet<Operation *>
spv::CallGraph::findRunning(function_ref<bool(Operation &)> matches) {
  DenseSet<Operation *> found;
  for (LLVM::LLVMFuncOp function : getReachable(kernels))
    if (llvm::any_of(
            getCallees(function),
            [&](Operation *callee) { return found.contains(callee); }) ||
        llvm::any_of(function.getOps(), matches))
      found.insert(function);
  return found;
}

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

  for (LLVM::LLVMFuncOp function : functions) {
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
