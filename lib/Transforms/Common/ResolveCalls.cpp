//===- ResolveCalls.cpp - Leaves an acyclic graph of direct calls ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionPointers.h"
#include "SpvDialect/Kernel/Analysis/CallGraph.h"
#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/Symbols.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "SpvDialect/Transforms/Common/Passes.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::spv {
#define GEN_PASS_DEF_RESOLVECALLSPASS
#include "SpvDialect/Transforms/Common/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;

using LLVM::Linkage;

namespace {

class CallResolver {
public:
  explicit CallResolver(ModuleOp module) : module(module), symbols(module) {}

  LogicalResult run();

private:
  LogicalResult markInitializers(Operation *list, ArrayAttr names,
                                 ExecutionMode mode);
  LogicalResult eraseLinkerInput();
  LogicalResult inlineAliases();
  void makeWeakSymbolsNull();
  void dropUnusedVariadics();

  ModuleOp module;
  SymbolTable symbols;
};

struct ResolveCallsPass : spv::impl::ResolveCallsPassBase<ResolveCallsPass> {
  LogicalResult run(ModuleOp module) override {
    return CallResolver(module).run();
  }
};

} // namespace

/// Gives constructors or destructors the execution mode that has them run.
LogicalResult CallResolver::markInitializers(Operation *list, ArrayAttr names,
                                             ExecutionMode mode) {
  for (auto name : names.getAsRange<FlatSymbolRefAttr>()) {
    auto kernel = symbols.lookup<LLVM::LLVMFuncOp>(name.getAttr());
    if (!kernel || kernel.getCConv() != LLVM::CConv::SPIR_KERNEL)
      return emitError((kernel ? kernel : list)->getLoc(), "'")
             << name.getValue()
             << "' constructs or destroys globals, which only a kernel can";
    appendMetadata(kernel, kExecutionModeMetadata,
                   Builder(list).getI32ArrayAttr(static_cast<int32_t>(mode)));
  }
  return success();
}

/// Erases what speaks only to linkers and other tools.
LogicalResult CallResolver::eraseLinkerInput() {
  for (Operation &op : llvm::make_early_inc_range(module.getOps())) {
    if (auto list = dyn_cast<LLVM::GlobalCtorsOp>(op);
        list && failed(markInitializers(list, list.getCtors(),
                                        ExecutionMode::Initializer)))
      return failure();
    if (auto list = dyn_cast<LLVM::GlobalDtorsOp>(op);
        list && failed(markInitializers(list, list.getDtors(),
                                        ExecutionMode::Finalizer)))
      return failure();

    if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op))
      function.removeComdatAttr();
    auto global = dyn_cast<LLVM::GlobalOp>(op);
    if (global)
      global.removeComdatAttr();
    if (isa<LLVM::ComdatOp>(op) ||
        (global && global.getSymName().starts_with("llvm.")))
      symbols.erase(&op);
    else if (isa<LLVM::GlobalCtorsOp, LLVM::GlobalDtorsOp, LLVM::ModuleFlagsOp,
                 LLVM::LinkerOptionsOp>(op))
      op.erase();
  }
  return success();
}

/// Replaces `address` by what its alias computes, and adds the addresses in
/// that.
static void inlineAlias(LLVM::AddressOfOp address, LLVM::AliasOp alias,
                        SmallVectorImpl<LLVM::AddressOfOp> &added) {
  OpBuilder builder(address);
  IRMapping mapping;
  Block &body = alias.getInitializerBlock();
  for (Operation &op : body.without_terminator())
    if (auto inner = dyn_cast<LLVM::AddressOfOp>(builder.clone(op, mapping)))
      added.push_back(inner);
  address.replaceAllUsesWith(mapping.lookup(body.back().getOperand(0)));
  address.erase();
}

LogicalResult CallResolver::inlineAliases() {
  auto aliases = llvm::to_vector(module.getOps<LLVM::AliasOp>());
  if (aliases.empty())
    return success();

  SmallVector<LLVM::AddressOfOp> addresses;
  module.walk([&](LLVM::AddressOfOp address) { addresses.push_back(address); });
  // Each round takes one link off every chain of aliases.
  for (size_t round = 0; !addresses.empty(); ++round) {
    for (LLVM::AddressOfOp address : std::exchange(addresses, {})) {
      auto alias = symbols.lookup<LLVM::AliasOp>(getUsedSymbol(address));
      if (alias && (round > aliases.size() || alias == address->getParentOp()))
        return emitError(alias.getLoc(), "this alias leads back to itself");
      if (alias)
        inlineAlias(address, alias, addresses);
    }
  }

  // Other modules may call a function by the name of its alias.
  for (LLVM::AliasOp alias : aliases) {
    LLVM::LLVMFuncOp target = getAddressedFunction(
        alias.getInitializerBlock().back().getOperand(0), symbols);
    LLVM::LLVMFuncOp forwarder;
    if (target && !target.isVarArg() && isVisible(alias.getLinkage())) {
      forwarder = target.cloneWithoutRegions();
      forwarder->setLoc(alias.getLoc());
      forwarder.setSymName(alias.getSymName());
      forwarder.setLinkage(alias.getLinkage());
      ImplicitLocOpBuilder builder(alias.getLoc(), alias.getContext());
      builder.setInsertionPointToStart(forwarder.addEntryBlock(builder));
      auto call =
          LLVM::CallOp::create(builder, target, forwarder.getArguments());
      LLVM::ReturnOp::create(builder, call.getResults());
    } else if (isVisible(alias.getLinkage())) {
      emitWarning(alias.getLoc(), "SPIR-V cannot export the alias ")
          << alias.getSymNameAttr();
    }
    symbols.erase(alias);
    if (forwarder)
      symbols.insert(forwarder);
  }
  return success();
}

/// What the tables of C++ classes take from a runtime that no device has: the
/// stubs for pure and deleted methods, and the vtables of `type_info`. They
/// count as weak, since a correct program does not use them.
static bool isFromCxxRuntime(StringRef name) {
  return name == "__cxa_pure_virtual" || name == "__cxa_deleted_virtual" ||
         name.starts_with("_ZTVN10__cxxabiv1");
}

static bool isWeakDeclaration(Operation &op) {
  if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op))
    return function.getLinkage() == Linkage::ExternWeak ||
           (function.isExternal() && isFromCxxRuntime(function.getSymName()));
  auto global = dyn_cast<LLVM::GlobalOp>(op);
  return global &&
         (global.getLinkage() == Linkage::ExternWeak ||
          (!global.getValueOrNull() && !global.getInitializerBlock() &&
           isFromCxxRuntime(global.getSymName())));
}

/// SPIR-V has no weak imports, so a weak symbol that is still undefined is
/// absent. A function whose address nothing tests stays an ordinary import,
/// since its callers rely on it.
void CallResolver::makeWeakSymbolsNull() {
  if (llvm::none_of(module.getOps(), isWeakDeclaration))
    return;
  DenseSet<StringAttr> absent;
  module.walk([&](LLVM::AddressOfOp address) {
    if (!isWeakDeclaration(*symbols.lookup(getUsedSymbol(address))))
      return;
    absent.insert(getUsedSymbol(address));
    OpBuilder builder(address);
    address->replaceAllUsesWith(
        LLVM::ZeroOp::create(builder, address.getLoc(), address.getType()));
    address.erase();
  });
  module.walk([&](LLVM::CallOp call) {
    bool callsNull =
        call.getCallee()
            ? absent.contains(getUsedSymbol(call))
            : bool(call.getOperand(0).getDefiningOp<LLVM::ZeroOp>());
    if (!callsNull)
      return;
    ImplicitLocOpBuilder builder(call.getLoc(), call);
    LLVM::Trap::create(builder);
    for (Value result : call->getResults())
      result.replaceAllUsesWith(
          LLVM::PoisonOp::create(builder, result.getType()));
    call.erase();
  });
}

/// Why `op` cannot be lowered, or an empty string.
static StringRef getRefusal(Operation *op) {
  return llvm::TypeSwitch<Operation *, StringRef>(op)
      .Case([](LLVM::InlineAsmOp) {
        return "inline assembly has no SPIR-V form; use a builtin";
      })
      .Case<LLVM::InvokeOp, LLVM::LandingpadOp, LLVM::ResumeOp>([](auto) {
        return "exception handling has no SPIR-V form; compile with "
               "-fno-exceptions";
      })
      .Case<LLVM::IndirectBrOp, LLVM::BlockAddressOp>([](auto) {
        return "a computed goto has no SPIR-V form; use a switch";
      })
      .Case<LLVM::VaStartOp, LLVM::VaArgOp, LLVM::VaCopyOp>([](auto) {
        return "variable arguments have no SPIR-V form; pass an array";
      })
      .Default(StringRef());
}

/// Drops the `...` of a function that cannot read it, or is given nothing in
/// it.
void CallResolver::dropUnusedVariadics() {
  if (llvm::none_of(
          module.getOps<LLVM::LLVMFuncOp>(),
          [](LLVM::LLVMFuncOp function) { return function.isVarArg(); }))
    return;
  DenseMap<Operation *, SmallVector<LLVM::CallOp>> calls;
  module.walk([&](LLVM::CallOp call) {
    if (StringAttr name = getUsedSymbol(call); name && call.getVarCalleeType())
      calls[symbols.lookup(name)].push_back(call);
  });

  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    if (!function.isVarArg())
      continue;
    unsigned count = function.getNumArguments();
    if (function.isExternal() &&
        llvm::any_of(calls[function], [&](LLVM::CallOp call) {
          return call.getArgOperands().size() > count;
        }))
      continue;
    function.setFunctionType(
        LLVM::LLVMFunctionType::get(function.getFunctionType().getReturnType(),
                                    function.getArgumentTypes()));
    for (LLVM::CallOp call : calls[function]) {
      call.getCalleeOperandsMutable().erase(
          count, call.getArgOperands().size() - count);
      call.removeVarCalleeTypeAttr();
      call.removeArgAttrsAttr();
    }
  }
}

LogicalResult CallResolver::run() {
  if (failed(LLVMLayout::verify(module)) || failed(eraseLinkerInput()) ||
      failed(inlineAliases()))
    return failure();
  makeWeakSymbolsNull();
  eraseUnusedSymbols(module, symbols);
  FailureOr<bool> hadPointers = removeFunctionPointers(module, symbols);
  if (failed(hadPointers))
    return failure();
  if (*hadPointers)
    eraseUnusedSymbols(module, symbols);
  SmallVector<Operation *> refused =
      findOps(module, [](Operation *op) { return !getRefusal(op).empty(); });
  if (!refused.empty())
    return emitError(refused[0]->getLoc(), getRefusal(refused[0]));
  dropUnusedVariadics();
  return CallGraph(module).refuseRecursion();
}
