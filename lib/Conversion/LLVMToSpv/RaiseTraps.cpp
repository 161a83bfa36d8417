//===- RaiseTraps.cpp - Moves traps out to the outermost function ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// SPIR-V can only return from the current function. So a function that may trap
// tells its caller, through a flag in the outermost function's private memory:
//
//   f(x):  if (bad) trap           f(x, flag):  if (bad) { *flag = 1; return }
//   k():   f(x); rest        ->    k():         f(x, &flag); if (flag) trap;
//   rest
//
//===----------------------------------------------------------------------===//

#include "../LegalizeLLVM/Forms.h"
#include "../LogicalPointers/InlineCalls.h"
#include "../LogicalPointers/Members.h"
#include "Kernels.h"
#include "SpvDialect/Conversion/Builtins/InstructionCall.h"
#include "SpvDialect/Conversion/LLVMToSpv/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_RAISETRAPSPASS
#include "SpvDialect/Conversion/LLVMToSpv/Passes.h.inc"

using legalize::Emitter;
using legalize::isTrap;

/// Nested calls can double the code at each level.
constexpr uint64_t kMaxInlinedOps = 1 << 20;

namespace {
/// What a function does, together with its callees.
struct Behaviour {
  bool traps = false;
  /// Whether it has a barrier or a group operation.
  bool isConvergent = false;
  /// Its operations, once its convergent callees are inlined.
  uint64_t inlinedSize = 0;
};
using Behaviours = DenseMap<Operation *, Behaviour>;
} // namespace

static SmallVector<LLVM::LLVMFuncOp> getDefinitions(mlir::ModuleOp module) {
  return llvm::filter_to_vector(
      module.getOps<LLVM::LLVMFuncOp>(),
      [](LLVM::LLVMFuncOp function) { return !function.isExternal(); });
}

/// Whether something outside the module may call `function`.
static bool isEntry(LLVM::LLVMFuncOp function) {
  return isKernel(function) ||
         !llvm::is_contained({LLVM::Linkage::Private, LLVM::Linkage::Internal},
                             function.getLinkage());
}

static Behaviours findBehaviours(mlir::ModuleOp module, CallGraph &graph) {
  Behaviours all;
  for (LLVM::LLVMFuncOp function : graph.getReachable(getDefinitions(module))) {
    Behaviour own;
    for (Operation &op : function.getOps()) {
      auto call = dyn_cast<LLVM::CallIntrinsicOp>(op);
      const InstInfo *info = call ? getCalledInstruction(call) : nullptr;
      Behaviour called = all.lookup(graph.getCallee(&op));
      own.traps |= called.traps || isTrap(&op);
      own.isConvergent |=
          called.isConvergent || (info && info->is(InstInfo::Convergent));
      own.inlinedSize = llvm::SaturatingAdd<uint64_t>(
          own.inlinedSize, called.isConvergent ? called.inlinedSize : 1);
    }
    all[function] = own;
  }
  return all;
}

/// Brings the barriers and group operations of a kernel that may trap into its
/// own body, where a work-item that has trapped can still take part in them.
static LogicalResult inlineConvergentCalls(mlir::ModuleOp module) {
  CallGraph graph(module);
  LLVMLayout layout(module);
  Behaviours behaviours = findBehaviours(module, graph);
  for (LLVM::LLVMFuncOp kernel : graph.getKernels()) {
    Behaviour behaviour = behaviours.lookup(kernel);
    if (!behaviour.traps || !behaviour.isConvergent)
      continue;
    if (behaviour.inlinedSize > kMaxInlinedOps)
      return emitError(kernel.getLoc(), "this kernel may trap, so its calls "
                                        "that lead to a barrier or a group "
                                        "operation must be inlined, which "
                                        "would give over ")
             << kMaxInlinedOps << " operations";
    pointers::inlineCalls(kernel, graph, layout, [&](LLVM::LLVMFuncOp callee) {
      return behaviours.lookup(callee).isConvergent;
    });
  }

  SmallVector<LLVM::LLVMFuncOp> definitions = getDefinitions(module);
  DenseSet<Operation *> used(llvm::from_range,
                             CallGraph(module).getReachable(
                                 llvm::filter_to_vector(definitions, isEntry)));
  for (LLVM::LLVMFuncOp function : definitions)
    if (!used.contains(function))
      function.erase();
  return success();
}

/// Gives `function` a flag: a last parameter, or in an entry a variable.
static Value addFlag(LLVM::LLVMFuncOp function, legalize::Helpers &helpers) {
  Emitter emit(&function.front().front(), helpers);
  Type word = emit.getBuilder().getI32Type();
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
static void checkCall(LLVM::CallOp call, Value flag,
                      legalize::Helpers &helpers) {
  call.getCalleeOperandsMutable().append(flag);
  call.removeArgAttrsAttr();
  call.removeMemoryEffectsAttr();
  Emitter emit(call->getNextNode(), helpers);
  Value isSet = emit.ne(
      emit.create<LLVM::LoadOp>(emit.getBuilder().getI32Type(), flag), 0);
  emit.ifThen(isSet, {}, [&] {
    emit.create<LLVM::Trap>();
    return SmallVector<Value>();
  });
}

static void reportTraps(LLVM::LLVMFuncOp function, Value flag,
                        legalize::Helpers &helpers) {
  SmallVector<Operation *> traps = llvm::filter_to_vector(
      llvm::make_pointer_range(function.getOps()), isTrap);
  for (Operation *trap : llvm::reverse(traps)) {
    Emitter emit(trap, helpers);
    Block *block = trap->getBlock();
    block->splitBlock(trap);
    emit.getBuilder().setInsertionPointToEnd(block);
    emit.create<LLVM::StoreOp>(emit.constant(emit.getBuilder().getI32Type(), 1),
                               flag);
    TypeRange results = function.getResultTypes();
    emit.create<LLVM::ReturnOp>(results.empty() ? Value()
                                                : emit.poison(results[0]));
  }
  (void)pointers::getLiveBlocks(function);
}

static void passFlags(mlir::ModuleOp module) {
  CallGraph graph(module);
  Behaviours behaviours = findBehaviours(module, graph);
  Callers callers = findCallers(module, graph);
  // An entry keeps its signature, so calls from inside must go around it.
  for (LLVM::LLVMFuncOp function : getDefinitions(module))
    if (behaviours[function].traps && isEntry(function) &&
        callers.contains(function))
      behaviours[outlineBody(function, callers[function], graph.getSymbols())]
          .traps = true;

  legalize::Helpers helpers(module);
  for (LLVM::LLVMFuncOp function : getDefinitions(module)) {
    SmallVector<LLVM::CallOp> calls = llvm::filter_to_vector(
        function.getOps<LLVM::CallOp>(), [&](LLVM::CallOp call) {
          return behaviours.lookup(graph.getCallee(call)).traps;
        });
    if (!behaviours[function].traps || (isEntry(function) && calls.empty()))
      continue;
    Value flag = addFlag(function, helpers);
    // Splitting a block moves all that follows, so go backwards to stay linear.
    for (LLVM::CallOp call : llvm::reverse(calls))
      checkCall(call, flag, helpers);
    if (!isEntry(function))
      reportTraps(function, flag, helpers);
  }
}

namespace {
struct RaiseTraps : impl::RaiseTrapsPassBase<RaiseTraps> {
  void runOnOperation() override {
    mlir::ModuleOp module = getOperation();
    if (llvm::none_of(getDefinitions(module), [](LLVM::LLVMFuncOp function) {
          return llvm::any_of(llvm::make_pointer_range(function.getOps()),
                              isTrap);
        }))
      return markAllAnalysesPreserved();
    if (failed(inlineConvergentCalls(module)))
      return signalPassFailure();
    passFlags(module);
  }
};
} // namespace

} // namespace mlir::spv
