//===- Inlining.h - Inlining from the top down ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Inlining goes down from a caller, so its cost is the size of the result, and
// that size is known beforehand. MLIR's inliner works upwards, which copies a
// deep callee once for each level, and it respects `noinline`.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_REWRITE_INLINING_H
#define SPVDIALECT_KERNEL_REWRITE_INLINING_H

#include "SpvDialect/Kernel/Analysis/CallGraph.h"
#include "SpvDialect/Kernel/Analysis/Layout.h"

namespace mlir::spv {

/// The most operations that inlining may add to a module. Nested calls can
/// double the code at each level, and each kernel gets copies of its own.
constexpr uint64_t kMaxInlinedOps = 4'000'000;

/// Plans to inline each call of the functions that `isInlined` takes. The graph
/// must have no recursion.
template <typename Graph>
class InliningPlan {
public:
  using Function = typename Graph::FunctionOp;
  using Call = typename Graph::CallOp;

  InliningPlan(Graph &graph, std::function<bool(Function)> isInlined)
      : graph(graph), isInlined(std::move(isInlined)) {
    for (Function function : graph.getReachable(graph.getDefinitions())) {
      Size size;
      function.getFunctionBody().walk([&](Operation *) { ++size.own; });
      for (Function callee : graph.getCallees(function))
        if (this->isInlined(callee))
          size.added = llvm::SaturatingAdd(size.added, getFinalSize(callee));
      sizes[function] = size;
    }
  }

  /// These count operations, as the functions were when the plan was made.
  uint64_t getOwnSize(Function function) const {
    return sizes.at(function).own;
  }
  uint64_t getFinalSize(Function function) const {
    return llvm::SaturatingAdd(getOwnSize(function), sizes.at(function).added);
  }

  /// Refuses to inline into `callers` if that adds over kMaxInlinedOps in all.
  /// `reason` says why their calls must be inlined.
  LogicalResult checkGrowth(ArrayRef<Function> callers,
                            const Twine &reason) const {
    uint64_t added = 0;
    for (Function caller : callers) {
      added = llvm::SaturatingAdd(added, sizes.at(caller).added);
      if (added > kMaxInlinedOps)
        return emitError(caller.getLoc(), reason)
               << ", which takes the module past the limit of "
               << kMaxInlinedOps
               << " inlined operations; use loops for repeated calls, or "
                  "compile fewer kernels at once";
    }
    return success();
  }

  /// Inlines the planned calls of `caller`, and those that this brings in.
  /// `replace` puts a copy of the callee in the place of a call, and returns
  /// the calls in that copy.
  void inlineInto(Function caller,
                  function_ref<SmallVector<Call>(Call, Function)> replace) {
    // The last call comes first, since splitting a block moves all that
    // follows.
    SmallVector<Call> calls = graph.findCalls(caller);
    while (!calls.empty()) {
      Call call = calls.pop_back_val();
      if (Function callee = graph.getCallee(call); isInlined(callee))
        calls.append(replace(call, callee));
    }
  }

  Graph &graph;

private:
  struct Size {
    uint64_t own = 0, added = 0;
  };

  std::function<bool(Function)> isInlined;
  DenseMap<Operation *, Size> sizes;
};

/// Moves the variables of `function` to its start. This must come before
/// `inlineCall`, which may split the entry block.
void hoistAllocas(LLVM::LLVMFuncOp function);

/// Puts a copy of its callee in the place of `call`, and returns the calls in
/// that copy.
SmallVector<LLVM::CallOp> inlineCall(LLVM::CallOp call, CallGraph &graph,
                                     LLVMLayout &layout);

/// Carries out `plan` in a function of the kernel IR.
void inlineCalls(LLVM::LLVMFuncOp caller, InliningPlan<CallGraph> &plan,
                 LLVMLayout &layout);

/// A detached copy of `function` that copies its `byval` parameters itself, so
/// that its callers need not.
LLVM::LLVMFuncOp cloneWithOwnCopies(LLVM::LLVMFuncOp function,
                                    LLVMLayout &layout);

/// Moves the body of `function` to a new internal function, and returns that.
/// Both `function` and its `calls` then call the new one.
LLVM::LLVMFuncOp outlineBody(LLVM::LLVMFuncOp function,
                             ArrayRef<LLVM::CallOp> calls,
                             SymbolTable &symbols);

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_REWRITE_INLINING_H
