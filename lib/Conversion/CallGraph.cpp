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

SmallVector<LLVM::LLVMFuncOp>
spv::CallGraph::getReachable(ArrayRef<LLVM::LLVMFuncOp> roots) {
  SmallVector<LLVM::LLVMFuncOp> order;
  llvm::SmallDenseSet<Operation *, 8> seen;
  // Each entry is a function and the number of its callees that are done.
  SmallVector<std::pair<LLVM::LLVMFuncOp, size_t>> stack;
  auto visit = [&](LLVM::LLVMFuncOp function) {
    if (!seen.insert(function).second)
      return;
    stack.emplace_back(function, 0);
    if (auto [entry, isNew] = callees.try_emplace(function); isNew)
      for (Operation &op : function.getOps())
        if (LLVM::LLVMFuncOp callee = getCallee(&op))
          entry->second.push_back(callee);
  };
  for (LLVM::LLVMFuncOp root : roots) {
    visit(root);
    while (!stack.empty()) {
      auto &[function, done] = stack.back();
      ArrayRef<LLVM::LLVMFuncOp> called = callees[function];
      if (done < called.size())
        visit(called[done++]);
      else
        order.push_back(stack.pop_back_val().first);
    }
  }
  return order;
}

spv::MemoryUse spv::measureMemory(CallGraph &graph, LLVM::LLVMFuncOp kernel,
                                  LLVMLayout &layout) {
  MemoryUse use;
  DenseSet<Operation *> seen;
  for (LLVM::LLVMFuncOp function : graph.getReachable(kernel)) {
    for (Operation &op : function.getOps()) {
      APInt count;
      if (auto slot = dyn_cast<LLVM::AllocaOp>(op);
          slot && matchPattern(slot.getArraySize(), m_ConstantInt(&count)))
        use.privateSize +=
            count.getLimitedValue() * layout.getSize(slot.getElemType());
      auto address = dyn_cast<LLVM::AddressOfOp>(op);
      auto global = address ? graph.getSymbols().lookup<LLVM::GlobalOp>(
                                  address.getGlobalNameAttr().getAttr())
                            : nullptr;
      if (!global || !seen.insert(global).second)
        continue;
      use.globals.push_back(global);
      if (global.getAddrSpace() == kLocalSpace)
        use.workgroupSize += layout.getSize(global.getType());
      if (global.getAddrSpace() == kInvocationSpace)
        use.privateSize += layout.getSize(global.getType());
    }
  }
  return use;
}
