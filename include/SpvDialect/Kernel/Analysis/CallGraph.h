//===- CallGraph.h - The calls between functions ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_ANALYSIS_CALLGRAPH_H
#define SPVDIALECT_KERNEL_ANALYSIS_CALLGRAPH_H

#include "SpvDialect/Kernel/IR/Ops.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Support/Prefetch.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::spv {

/// The direct calls between the functions that a module defines. It serves the
/// LLVM, `func` and `spv` dialects, through their function and call ops.
template <typename Function, typename Call>
class CallGraphOf {
public:
  using FunctionOp = Function;
  using CallOp = Call;
  /// The calls of each function that has any.
  using Callers = DenseMap<Operation *, SmallVector<Call, 1>>;

  explicit CallGraphOf(Operation *module) : symbols(module) {}

  SymbolTable &getSymbols() { return symbols; }

  SmallVector<Function> getDefinitions() const {
    return llvm::filter_to_vector(
        symbols.getOp()->getRegion(0).template getOps<Function>(),
        [](Function function) { return !function.isExternal(); });
  }

  /// The definition that `op` calls, or null.
  Function getCallee(Operation *op) const {
    auto call = dyn_cast<Call>(op);
    FlatSymbolRefAttr name = call ? call.getCalleeAttr() : nullptr;
    auto callee = name ? symbols.lookup<Function>(name.getAttr()) : nullptr;
    return callee && !callee.isExternal() ? callee : nullptr;
  }

  /// The calls of definitions under `root`, in order.
  SmallVector<Call> findCalls(Operation *root) const {
    SmallVector<Operation *> calls;
    findNested(root, [&](Operation *op) { return bool(getCallee(op)); }, calls);
    return llvm::map_to_vector(calls, llvm::CastTo<Call>);
  }

  Callers findCallers() const {
    Callers callers;
    for (Operation *call : findCallsIn(getDefinitions()))
      callers[getCallee(call)].push_back(cast<Call>(call));
    return callers;
  }

  /// The callee of each call that `function` had when this was first asked. The
  /// list lasts until the graph is next used.
  ArrayRef<Function> getCallees(Function function) {
    auto [entry, isNew] = callees.try_emplace(function);
    if (isNew)
      for (Call call : findCalls(function))
        entry->second.push_back(getCallee(call));
    return entry->second;
  }

  /// `roots` and all that they call, each after its callees unless they recur.
  /// Does not enter the functions that `skip` takes.
  SmallVector<Function> getReachable(ArrayRef<Function> roots,
                                     function_ref<bool(Function)> skip = {}) {
    SmallVector<Function> order;
    llvm::SmallDenseSet<Operation *, 8> seen;
    // Each entry is a function and the number of its callees that are done.
    SmallVector<std::pair<Function, size_t>> stack;
    auto visit = [&](Function function) {
      if (seen.insert(function).second && !(skip && skip(function)))
        stack.emplace_back(function, 0);
    };
    if (!skip)
      noteCallees(roots);
    for (Function root : roots) {
      visit(root);
      while (!stack.empty()) {
        auto &[function, done] = stack.back();
        ArrayRef<Function> called = getCallees(function);
        if (done < called.size())
          visit(called[done++]);
        else
          order.push_back(stack.pop_back_val().first);
      }
    }
    return order;
  }

  /// The functions that run a matching op, themselves or in a callee.
  DenseSet<Operation *> findRunning(function_ref<bool(Operation &)> matches) {
    return findRunning(getDefinitions(), matches);
  }

  /// The same among `functions`, which must include all that they call.
  DenseSet<Operation *> findRunning(ArrayRef<Function> functions,
                                    function_ref<bool(Operation &)> matches) {
    SetVector<Operation *> found;
    // The calls in a function that matches by itself add nothing.
    Callers callers;
    auto visit = [&](Operation *op) {
      if (Function callee = getCallee(op))
        callers[callee].push_back(cast<Call>(op));
      return WalkResult(failure(matches(*op)));
    };
    for (Function function : prefetched(functions))
      if (function->walk(visit).wasInterrupted())
        found.insert(function);
    for (size_t next = 0; next < found.size(); ++next)
      for (Call call : callers[found[next]])
        found.insert(call->template getParentOfType<Function>());
    return {found.begin(), found.end()};
  }

  /// A call that closes a cycle, or null if there is none.
  Call findRecursion() {
    SmallVector<Function> definitions = getDefinitions();
    // Only such a call leads to a function that is not yet in the order.
    DenseSet<Operation *> earlier;
    for (Function function : getReachable(definitions)) {
      auto isLater = [&](Function callee) { return !earlier.contains(callee); };
      if (llvm::any_of(getCallees(function), isLater))
        for (Call call : findCalls(function))
          if (isLater(getCallee(call)))
            return call;
      earlier.insert(function);
    }
    return nullptr;
  }

  LogicalResult refuseRecursion() {
    Call call = findRecursion();
    if (!call)
      return success();
    return emitError(call.getLoc(), "this call of '")
           << call.getCalleeAttr().getValue()
           << "' is recursive, and SPIR-V has no recursion; use a loop";
  }

private:
  SmallVector<Operation *> findCallsIn(ArrayRef<Function> functions) const {
    return findOps(llvm::to_vector_of<Operation *>(functions),
                   [&](Operation *op) { return bool(getCallee(op)); });
  }

  /// Does the work of `getCallees` for many functions, in parallel.
  void noteCallees(ArrayRef<Function> functions) {
    SmallVector<Function> unknown;
    for (Function function : functions)
      if (callees.try_emplace(function).second)
        unknown.push_back(function);
    for (Operation *call : findCallsIn(unknown))
      callees[call->getParentOfType<Function>()].push_back(getCallee(call));
  }

  SymbolTable symbols;
  DenseMap<Operation *, SmallVector<Function, 2>> callees;
};

/// The call graph of the kernel IR.
class CallGraph : public CallGraphOf<LLVM::LLVMFuncOp, LLVM::CallOp> {
public:
  explicit CallGraph(Operation *module)
      : CallGraphOf(module),
        kernels(llvm::filter_to_vector(getDefinitions(), isKernel)) {}

  ArrayRef<LLVM::LLVMFuncOp> getKernels() const { return kernels; }
  /// The definitions that are not kernels.
  SmallVector<LLVM::LLVMFuncOp> getOthers() const {
    return llvm::filter_to_vector(getDefinitions(), std::not_fn(isKernel));
  }

private:
  SmallVector<LLVM::LLVMFuncOp> kernels;
};

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_ANALYSIS_CALLGRAPH_H
