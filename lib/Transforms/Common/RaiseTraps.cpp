//===- RaiseTraps.cpp - Moves traps out to the outermost function ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// SPIR-V can only return from the current function. So a function that may trap
// tells its caller, through a flag in the outermost function's private memory.
// The flag holds the code of the fault, which a kernel reports to the host:
//
//   f(x):  if (bad) trap          f(x, flag):  if (bad) { *flag = 7; return }
//   k():   f(x); rest        ->   k():         f(x, &flag)
//                                              if (flag) { report(flag); trap }
//                                              rest
//
//===----------------------------------------------------------------------===//

#include "FaultReporter.h"
#include "SpvDialect/Kernel/Analysis/Inventory.h"
#include "SpvDialect/Kernel/IR/Legality.h"
#include "SpvDialect/Kernel/Rewrite/Inlining.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/Simplify.h"
#include "SpvDialect/Kernel/Rewrite/Traps.h"
#include "SpvDialect/Transforms/Common/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_RAISETRAPSPASS
#include "SpvDialect/Transforms/Common/Passes.h.inc"

/// The i32 with the code of each trap's fault.
using Codes = DenseMap<Operation *, Value>;

/// Whether something outside the module may call `function`.
static bool isEntry(LLVM::LLVMFuncOp function) {
  return isKernel(function) ||
         !llvm::is_contained({LLVM::Linkage::Private, LLVM::Linkage::Internal},
                             function.getLinkage());
}

/// The functions that may trap, themselves or in a callee.
static DenseSet<Operation *> findTrapping(CallGraph &graph) {
  return graph.findRunning([](Operation &op) { return isTrap(&op); });
}

/// Brings the barriers and group operations of a kernel that may trap into its
/// own body, where a work-item that has trapped can still take part in them.
static LogicalResult inlineConvergentCalls(mlir::ModuleOp module) {
  CallGraph graph(module);
  LLVMLayout layout(module);
  DenseSet<Operation *> trapping = findTrapping(graph);
  DenseSet<Operation *> convergent = graph.findRunning([](Operation &op) {
    return getInfo(getInst(&op)).is(InstInfo::Convergent);
  });
  InliningPlan<CallGraph> plan(graph, [&](LLVM::LLVMFuncOp callee) {
    return convergent.contains(callee);
  });
  SmallVector<LLVM::LLVMFuncOp> kernels =
      llvm::filter_to_vector(graph.getKernels(), [&](LLVM::LLVMFuncOp kernel) {
        return trapping.contains(kernel);
      });
  if (failed(plan.checkGrowth(
          kernels, "this kernel may trap, so its calls that lead to a barrier "
                   "or a group operation must be inlined")))
    return failure();
  for (LLVM::LLVMFuncOp kernel : kernels)
    inlineCalls(kernel, plan, layout);

  SmallVector<LLVM::LLVMFuncOp> definitions = graph.getDefinitions();
  DenseSet<Operation *> used(llvm::from_range,
                             CallGraph(module).getReachable(
                                 llvm::filter_to_vector(definitions, isEntry)));
  for (LLVM::LLVMFuncOp function : definitions)
    if (!used.contains(function))
      function.erase();
  return success();
}

/// Gives `function` a flag: a last parameter, or in an entry a variable.
static Value addFlag(LLVM::LLVMFuncOp function) {
  Emitter emit(&function.front().front());
  Type word = emit.getI32Type();
  if (isEntry(function)) {
    Value flag = emit.allocate(word);
    emit.create<LLVM::StoreOp>(emit.zero(word), flag);
    return flag;
  }
  Value flag = function.front().addArgument(
      LLVM::LLVMPointerType::get(function.getContext()), function.getLoc());
  SmallVector<DictionaryAttr> attributes;
  function.getAllArgAttrs(attributes);
  attributes.emplace_back();
  function.setFunctionType(LLVM::LLVMFunctionType::get(
      function.getFunctionType().getReturnType(),
      llvm::to_vector(function.front().getArgumentTypes())));
  function.setAllArgAttrs(attributes);
  // The function now writes memory.
  function.removeMemoryEffectsAttr();
  return flag;
}

/// Makes `call` pass `flag`, and trap if that comes back set.
static void checkCall(LLVM::CallOp call, Value flag, Codes &codes) {
  call.getCalleeOperandsMutable().append(flag);
  call.removeArgAttrsAttr();
  call.removeMemoryEffectsAttr();
  Emitter emit(call->getNextNode());
  Value code = emit.create<LLVM::LoadOp>(emit.getI32Type(), flag);
  emit.ifThen(emit.ne(code, 0),
              [&] { codes[emit.create<LLVM::Trap>()] = code; });
}

static SmallVector<Operation *> findTraps(LLVM::LLVMFuncOp function) {
  return llvm::filter_to_vector(llvm::make_pointer_range(function.getOps()),
                                isTrap);
}

static void returnAtTraps(LLVM::LLVMFuncOp function, Value flag,
                          const Codes &codes) {
  SmallVector<Operation *> traps = findTraps(function);
  for (Operation *trap : llvm::reverse(traps)) {
    Emitter emit(trap);
    Block *block = trap->getBlock();
    block->splitBlock(trap);
    emit.setInsertionPointToEnd(block);
    emit.create<LLVM::StoreOp>(codes.at(trap), flag);
    TypeRange results = function.getResultTypes();
    emit.create<LLVM::ReturnOp>(results.empty() ? Value()
                                                : emit.poison(results[0]));
  }
  (void)getLiveBlocks(function);
}

static void passFlags(mlir::ModuleOp module, Codes &codes) {
  CallGraph graph(module);
  DenseSet<Operation *> trapping = findTrapping(graph);
  CallGraph::Callers callers = graph.findCallers();
  // An entry keeps its signature, so calls from inside must go around it.
  for (LLVM::LLVMFuncOp function : graph.getDefinitions())
    if (trapping.contains(function) && isEntry(function) &&
        callers.contains(function))
      trapping.insert(
          outlineBody(function, callers[function], graph.getSymbols()));

  for (LLVM::LLVMFuncOp function : graph.getDefinitions()) {
    SmallVector<LLVM::CallOp> calls = llvm::filter_to_vector(
        function.getOps<LLVM::CallOp>(), [&](LLVM::CallOp call) {
          return trapping.contains(graph.getCallee(call));
        });
    if (!trapping.contains(function) || (isEntry(function) && calls.empty()))
      continue;
    Value flag = addFlag(function);
    // Splitting a block moves all that follows, so go backwards to stay linear.
    for (LLVM::CallOp call : llvm::reverse(calls))
      checkCall(call, flag, codes);
    if (!isEntry(function))
      returnAtTraps(function, flag, codes);
  }
}

/// Calls `kTrapMarker` before each trap.
static void addMarkers(mlir::ModuleOp module) {
  SmallVector<Operation *> traps = findOps(module, isTrap);
  if (traps.empty())
    return;
  LLVM::LLVMFuncOp marker = Helpers(module).addProcedure(kTrapMarker, {});
  for (Operation *trap : traps)
    Emitter(trap).create<LLVM::CallOp>(marker, ValueRange());
}

namespace {
struct RaiseTraps : impl::RaiseTrapsPassBase<RaiseTraps> {
  using Base::Base;

  LogicalResult run(mlir::ModuleOp module) override {
    if (!getAnalysis<Inventory>().hasTraps)
      return leaveUnchanged();
    if (failed(inlineConvergentCalls(module)))
      return failure();

    FaultReporter reporter(module);
    Codes codes;
    for (Operation *trap : findOps(module, isTrap))
      codes[trap] = Emitter(trap).word(reporter.addFault(trap));
    passFlags(module, codes);
    for (auto kernel :
         llvm::filter_to_vector(module.getOps<LLVM::LLVMFuncOp>(), isKernel)) {
      for (Operation *trap : findTraps(kernel)) {
        Emitter emit(trap);
        reporter.emitReport(emit, codes.at(trap));
      }
    }
    reporter.finish();
    if (leaveMarkers)
      addMarkers(module);
    return success();
  }
};
} // namespace

} // namespace mlir::spv
