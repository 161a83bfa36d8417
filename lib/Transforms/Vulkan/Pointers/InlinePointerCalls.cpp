//===- InlinePointerCalls.cpp - Gives each kernel its own pointer code ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//
// A shader's pointer must lead to a known variable, and each kernel has
// variables of its own. So a function that passes pointers cannot serve two
// kernels.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "SpvDialect/Kernel/Rewrite/Inlining.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_INLINEPOINTERCALLSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::pointers {

/// The functions whose meaning depends on the kernel that reaches them.
static DenseSet<Operation *> findPerKernelFunctions(CallGraph &graph) {
  TypeFinder pointers(llvm::IsaPred<LLVM::LLVMPointerType>);
  TypeFinder memory(
      llvm::IsaPred<LLVM::LLVMPointerType, LLVM::LLVMTargetExtType>);
  // These make a pointer from something else, or turn one into that.
  DenseSet<Operation *> found = graph.findRunning([&](Operation &op) {
    if (std::optional<Access> access = getAccess(&op))
      return bool(memory.findIn(access->type));
    if (isa<LLVM::InsertValueOp, LLVM::InsertElementOp>(op))
      return bool(pointers.findIn(op.getResult(0).getType()));
    return isa<LLVM::IntToPtrOp, LLVM::PtrToIntOp>(op);
  });
  for (LLVM::LLVMFuncOp function : graph.getDefinitions())
    if (isKernel(function) || memory.findIn(function.getFunctionType()))
      found.insert(function);
  return found;
}

namespace {
/// What is to be done for one kernel.
struct Plan {
  LLVM::LLVMFuncOp kernel;
  /// Whether its callees are copied instead of inlined.
  bool copiesCallees = false;
  /// The functions to copy, or else those to inline into. Callees come first.
  SmallVector<LLVM::LLVMFuncOp> functions = {};
  /// The operations that these will then have.
  uint64_t size = 0;
};

class Inliner {
public:
  Inliner(ModuleOp module, uint64_t growthLimit)
      : module(module), graph(module), layout(module),
        perKernel(findPerKernelFunctions(graph)),
        inlining(graph,
                 [this](LLVM::LLVMFuncOp callee) {
                   return perKernel.contains(callee);
                 }),
        growthLimit(growthLimit) {}

  LogicalResult run();

private:
  LogicalResult checkCallsAreDefined(LLVM::LLVMFuncOp function);
  Plan makePlan(LLVM::LLVMFuncOp kernel);
  void copyCallees(LLVM::LLVMFuncOp kernel, ArrayRef<LLVM::LLVMFuncOp> reached);

  ModuleOp module;
  CallGraph graph;
  LLVMLayout layout;
  DenseSet<Operation *> perKernel;
  InliningPlan<CallGraph> inlining;
  uint64_t growthLimit;
  /// The functions that stay, and that some plan gives their final form.
  DenseSet<Operation *> done;
};
} // namespace

LogicalResult Inliner::checkCallsAreDefined(LLVM::LLVMFuncOp function) {
  for (auto call : function.getOps<LLVM::CallOp>())
    if (StringRef name = call.getCallee().value_or("");
        !graph.getCallee(call) && !name.starts_with("llvm."))
      return emitError(call.getLoc(), "'")
             << name
             << "' is not defined, and Vulkan cannot link; compile this "
                "together with the module that defines it";
  return success();
}

/// Leaves out the helpers that an earlier plan covers, which keeps the work
/// linear where kernels share many.
Plan Inliner::makePlan(LLVM::LLVMFuncOp kernel) {
  auto isCovered = [&](LLVM::LLVMFuncOp function) {
    return !perKernel.contains(function) && done.contains(function);
  };
  Plan plan = {kernel};
  uint64_t source = 0;
  for (LLVM::LLVMFuncOp function : graph.getReachable(kernel, isCovered)) {
    source += inlining.getOwnSize(function);
    if (function != kernel && perKernel.contains(function))
      continue;
    plan.functions.push_back(function);
    plan.size = llvm::SaturatingAdd(plan.size, inlining.getFinalSize(function));
  }
  if (plan.size <= llvm::SaturatingAdd(4 * source, growthLimit)) {
    done.insert_range(plan.functions);
    return plan;
  }
  plan = {kernel, /*copiesCallees=*/true, graph.getReachable(kernel)};
  for (LLVM::LLVMFuncOp function : plan.functions)
    plan.size += inlining.getOwnSize(function);
  return plan;
}

/// `reached` lists callees before their callers, and ends with `kernel`.
void Inliner::copyCallees(LLVM::LLVMFuncOp kernel,
                          ArrayRef<LLVM::LLVMFuncOp> reached) {
  DenseMap<Operation *, FlatSymbolRefAttr> copies;
  for (LLVM::LLVMFuncOp function : reached) {
    if (function != kernel) {
      LLVM::LLVMFuncOp copy = cloneWithOwnCopies(function, layout);
      copy.setSymName(
          (kernel.getSymName() + "." + function.getSymName()).str());
      copy.setCConv(LLVM::CConv::SPIR_FUNC);
      copy.removeArgAttrsAttr();
      // A subprogram describes one function.
      copy->walk([&](Operation *op) {
        auto line = op->getLoc()->findInstanceOf<FileLineColLoc>();
        op->setLoc(line ? Location(line) : module.getLoc());
        if (isa<LLVM::DbgDeclareOp, LLVM::DbgValueOp, LLVM::DbgLabelOp>(op))
          op->erase();
      });
      graph.getSymbols().insert(copy, kernel->getIterator());
      copies[function] = FlatSymbolRefAttr::get(copy);
      function = copy;
    }
    for (auto call : function.getOps<LLVM::CallOp>()) {
      if (FlatSymbolRefAttr copy = copies.lookup(graph.getCallee(call))) {
        call.setCalleeAttr(copy);
        call.setCConv(LLVM::CConv::SPIR_FUNC);
        call.removeArgAttrsAttr();
      }
    }
    done.insert(function);
  }
}

LogicalResult Inliner::run() {
  if (graph.getKernels().empty())
    return emitError(
        module.getLoc(),
        "the module has no kernel, and Vulkan cannot link; compile "
        "it together with a spir_kernel function that uses it");
  SmallVector<LLVM::LLVMFuncOp> order = graph.getReachable(graph.getKernels());
  for (LLVM::LLVMFuncOp function : order)
    if (failed(checkCallsAreDefined(function)))
      return failure();

  uint64_t room = kMaxInlinedOps;
  for (LLVM::LLVMFuncOp function : order)
    room += inlining.getOwnSize(function);
  // Callers come first, so that a kernel is still as written when it is cloned.
  SmallVector<Plan, 0> plans;
  for (LLVM::LLVMFuncOp kernel : llvm::reverse(order)) {
    if (!isKernel(kernel))
      continue;
    uint64_t size = plans.emplace_back(makePlan(kernel)).size;
    if (size > room)
      return emitError(kernel.getLoc(),
                       "on Vulkan each kernel needs its own copy of the "
                       "functions that pass pointers, and the copies exceed "
                       "the limit of ")
             << kMaxInlinedOps << " operations; compile fewer kernels at once";
    room -= size;
  }
  for (const Plan &plan : plans) {
    if (plan.copiesCallees)
      copyCallees(plan.kernel, plan.functions);
    else
      for (LLVM::LLVMFuncOp function : llvm::reverse(plan.functions))
        inlineCalls(function, inlining, layout);
  }

  for (auto function :
       llvm::make_early_inc_range(module.getOps<LLVM::LLVMFuncOp>())) {
    if (function.isExternal() || isKernel(function))
      continue;
    if (done.contains(function))
      function.setLinkage(LLVM::Linkage::Internal);
    else
      function.erase();
  }
  return success();
}

namespace {
struct InlinePointerCalls
    : impl::InlinePointerCallsPassBase<InlinePointerCalls> {
  using Base::Base;
  LogicalResult run(ModuleOp module) override {
    return Inliner(module, growthLimit).run();
  }
};
} // namespace

} // namespace mlir::spv::pointers
