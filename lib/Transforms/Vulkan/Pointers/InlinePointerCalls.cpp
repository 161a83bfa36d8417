//===- InlinePointerCalls.cpp - Copies the code that passes pointers ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A shader's pointer must lead to a known variable. So a function that passes
// pointers is inlined, or copied for the variables that it is called with, as
// Specializer.h decides. A kernel that would grow too much even so gets one
// copy of each callee, which serves all the variables that it is passed.
//
//===----------------------------------------------------------------------===//

#include "Specializer.h"
#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Analysis/Inventory.h"
#include "SpvDialect/Kernel/Rewrite/DebugScopes.h"
#include "SpvDialect/Support/Prefetch.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_INLINEPOINTERCALLSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::pointers {

static TypeFinder findPointersAndHandles() {
  return TypeFinder(
      llvm::IsaPred<LLVM::LLVMPointerType, LLVM::LLVMTargetExtType>);
}

/// The functions that make a pointer from something else, or turn one into
/// that, themselves or in a callee.
static DenseSet<Operation *> findPointerMovers(CallGraph &graph) {
  TypeFinder pointers(llvm::IsaPred<LLVM::LLVMPointerType>);
  TypeFinder memory = findPointersAndHandles();
  return graph.findRunning([&](Operation &op) {
    if (std::optional<Access> access = getAccess(&op))
      return bool(memory.findIn(access->type));
    if (isa<LLVM::InsertValueOp, LLVM::InsertElementOp>(op))
      return bool(pointers.findIn(op.getResult(0).getType()));
    return isa<LLVM::IntToPtrOp, LLVM::PtrToIntOp>(op);
  });
}

/// The functions whose meaning depends on their caller.
static DenseSet<Operation *> findPointerPassers(CallGraph &graph,
                                                DenseSet<Operation *> movers) {
  TypeFinder memory = findPointersAndHandles();
  for (LLVM::LLVMFuncOp function : graph.getDefinitions())
    if (isKernel(function) || memory.findIn(function.getFunctionType()))
      movers.insert(function);
  return movers;
}

static void redirect(LLVM::CallOp call, LLVM::LLVMFuncOp copy) {
  call.setCalleeAttr(FlatSymbolRefAttr::get(copy));
  call.setCConv(copy.getCConv());
  call.removeArgAttrsAttr();
}

namespace {
class Inliner {
public:
  Inliner(ModuleOp module, uint64_t growthLimit, uint64_t leastSaving)
      : module(module), graph(module), layout(module),
        movesPointers(findPointerMovers(graph)),
        passesPointers(findPointerPassers(graph, movesPointers)),
        inlining(graph,
                 [this](LLVM::LLVMFuncOp callee) {
                   return passesPointers.contains(callee);
                 }),
        order(graph.getReachable(graph.getKernels())),
        specializer(graph, layout, order, passesPointers, movesPointers,
                    inlining, leastSaving),
        growthLimit(growthLimit) {}

  LogicalResult run();

private:
  LogicalResult checkCallsAreDefined(LLVM::LLVMFuncOp function);
  uint64_t planKernel(LLVM::LLVMFuncOp kernel);
  LLVM::LLVMFuncOp addCopy(LLVM::LLVMFuncOp function, const Twine &name,
                           Operation *before);
  void copyCallees(LLVM::LLVMFuncOp kernel);
  void addSharedCopies(const Specialization &specialization);
  void resolveCalls(LLVM::LLVMFuncOp function, const Instance &instance);

  ModuleOp module;
  CallGraph graph;
  LLVMLayout layout;
  DenseSet<Operation *> movesPointers, passesPointers;
  InliningPlan<CallGraph> inlining;
  /// What the kernels reach, with callees before their callers.
  SmallVector<LLVM::LLVMFuncOp> order;
  Specializer specializer;
  uint64_t growthLimit;
  /// The functions that stay, and that some plan gives their final form.
  DenseSet<Operation *> done;
  DenseMap<const Instance *, LLVM::LLVMFuncOp> sharedCopies;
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

/// Adds `kernel` and the functions that stay with it to `done`, unless it would
/// grow too much and needs `copyCallees`. Returns the operations that it takes.
/// Leaves out the helpers that an earlier plan covers, which keeps the work
/// linear where kernels share many.
uint64_t Inliner::planKernel(LLVM::LLVMFuncOp kernel) {
  auto isCovered = [&](LLVM::LLVMFuncOp function) {
    return !passesPointers.contains(function) && done.contains(function);
  };
  SmallVector<LLVM::LLVMFuncOp> staying;
  uint64_t source = 0, size = 0;
  for (LLVM::LLVMFuncOp function : graph.getReachable(kernel, isCovered)) {
    source += inlining.getOwnSize(function);
    if (function != kernel && passesPointers.contains(function))
      continue;
    staying.push_back(function);
    size = llvm::SaturatingAdd(size, inlining.getFinalSize(function));
  }
  // Sharing only shrinks the result, so most kernels need no closer look.
  uint64_t limit = llvm::SaturatingAdd(4 * source, growthLimit);
  if (size > limit)
    if (std::optional<Specialization> alone = specializer.plan(staying, limit))
      size = alone->size;
  if (size <= limit) {
    done.insert_range(staying);
    return size;
  }
  size = 0;
  for (LLVM::LLVMFuncOp function : graph.getReachable(kernel))
    size += inlining.getOwnSize(function);
  return size;
}

LLVM::LLVMFuncOp Inliner::addCopy(LLVM::LLVMFuncOp function, const Twine &name,
                                  Operation *before) {
  LLVM::LLVMFuncOp copy = cloneWithOwnCopies(function, layout);
  copy.setSymName(name.str());
  copy.setCConv(LLVM::CConv::SPIR_FUNC);
  copy.removeArgAttrsAttr();
  graph.getSymbols().insert(copy, before->getIterator());
  done.insert(copy);
  return copy;
}

void Inliner::copyCallees(LLVM::LLVMFuncOp kernel) {
  DenseMap<Operation *, LLVM::LLVMFuncOp> copies;
  for (LLVM::LLVMFuncOp function : graph.getReachable(kernel)) {
    LLVM::LLVMFuncOp own = kernel;
    if (function != kernel) {
      own = copies[function] = addCopy(
          function, kernel.getSymName() + "." + function.getSymName(), kernel);
      dropDebugScopes(own, module.getLoc());
    }
    for (auto call : own.getOps<LLVM::CallOp>())
      if (LLVM::LLVMFuncOp copy = copies.lookup(graph.getCallee(call)))
        redirect(call, copy);
  }
}

/// Inlines or redirects the calls of `function`, as `instance` says.
void Inliner::resolveCalls(LLVM::LLVMFuncOp function,
                           const Instance &instance) {
  if (llvm::all_of(instance.callees, [](Instance *callee) { return !callee; }))
    return;
  hoistAllocas(function);
  SmallVector<std::pair<LLVM::CallOp, const Instance *>> open;
  auto add = [&](ArrayRef<LLVM::CallOp> calls, const Instance &caller) {
    for (auto [call, callee] : llvm::zip_equal(calls, caller.callees))
      if (callee)
        open.emplace_back(call, callee);
  };
  add(graph.findCalls(function), instance);
  // The last call comes first, since splitting a block moves all that follows.
  while (!open.empty()) {
    auto [call, callee] = open.pop_back_val();
    if (callee->isShared)
      redirect(call, sharedCopies.at(callee));
    else
      add(inlineCall(call, graph, layout), *callee);
  }
}

void Inliner::addSharedCopies(const Specialization &specialization) {
  DenseMap<Operation *, unsigned> counts;
  for (const Instance &instance : llvm::reverse(specialization.instances)) {
    if (!instance.isShared)
      continue;
    LLVM::LLVMFuncOp function = instance.function;
    unsigned number = counts[function]++;
    LLVM::LLVMFuncOp copy = sharedCopies[&instance] = addCopy(
        function, function.getSymName() + "." + Twine(number), function);
    // The offsets become constants only when the driver inlines the copy.
    copy.setNoInline(false);
    copy.setOptimizeNone(false);
    copy.setAlwaysInline(true);
    resolveCalls(copy, instance);
    if (number > 0)
      dropDebugScopes(copy, module.getLoc());
  }
}

LogicalResult Inliner::run() {
  if (graph.getKernels().empty())
    return emitError(
        module.getLoc(),
        "the module has no kernel, and Vulkan cannot link; compile "
        "it together with a spir_kernel function that uses it");
  for (LLVM::LLVMFuncOp function : prefetched(order))
    if (failed(checkCallsAreDefined(function)))
      return failure();

  uint64_t room = kMaxInlinedOps;
  for (LLVM::LLVMFuncOp function : order)
    room += inlining.getOwnSize(function);
  for (LLVM::LLVMFuncOp kernel : llvm::reverse(order)) {
    if (!isKernel(kernel))
      continue;
    uint64_t size = planKernel(kernel);
    if (size > room)
      return emitError(kernel.getLoc(),
                       "on Vulkan each kernel needs its own copy of the "
                       "functions that pass pointers, and the copies exceed "
                       "the limit of ")
             << kMaxInlinedOps << " operations; compile fewer kernels at once";
    room -= size;
  }

  // Planning all kernels together lets them share copies.
  auto roots = llvm::filter_to_vector(
      llvm::reverse(order),
      [&](LLVM::LLVMFuncOp function) { return done.contains(function); });
  Specialization specialization = *specializer.plan(roots);
  addSharedCopies(specialization);
  // Callers come first, so that a function is still as written when it is
  // copied.
  auto root = specialization.instances.begin();
  for (LLVM::LLVMFuncOp function : llvm::reverse(order)) {
    if (done.contains(function))
      resolveCalls(function, *root++);
    else if (isKernel(function))
      copyCallees(function);
  }
  DenseSet<Operation *> sharing(llvm::from_range,
                                llvm::make_second_range(sharedCopies));
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (!sharing.empty() && done.contains(function) &&
        (sharing.contains(function) ||
         llvm::any_of(graph.findCalls(function), [&](LLVM::CallOp call) {
           return sharing.contains(graph.getCallee(call));
         })))
      splitPrivateTransfers(function, layout);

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
    // Most front ends have inlined everything.
    auto definitions = llvm::make_filter_range(
        module.getOps<LLVM::LLVMFuncOp>(),
        [](LLVM::LLVMFuncOp function) { return !function.isExternal(); });
    if (!definitions.empty() && llvm::all_of(definitions, isKernel) &&
        !getAnalysis<Inventory>().hasCalls)
      return leaveUnchanged();
    return Inliner(module, growthLimit, leastSaving).run();
  }
};
} // namespace

} // namespace mlir::spv::pointers
