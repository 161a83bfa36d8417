//===- InlinePointerCalls.cpp - Gives each kernel its own pointer code ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//
// Inlining goes down from each kernel, so its cost is the size of the result.
// MLIR's inliner works upwards, and respects `noinline`, which is only a hint.
//
//===----------------------------------------------------------------------===//

#include "InlineCalls.h"
#include "Members.h"
#include "SpvDialect/Conversion/CallGraph.h"
#include "SpvDialect/Conversion/LogicalPointers/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_INLINEPOINTERCALLSPASS
#include "SpvDialect/Conversion/LogicalPointers/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::pointers {

/// Each kernel gets its own copy of the helpers that pass pointers, so a module
/// can grow with the square of its size. This many operations may be added.
constexpr uint64_t kMaxModuleGrowth = 4'000'000;

namespace {

struct Facts {
  /// Whether its meaning depends on the kernel that reaches it.
  bool isBound = false;
  /// Whether it or a callee makes a pointer from, or into, something else.
  bool hidesPointers = false;
  uint64_t size = 0;
  /// With everything inlined that is bound.
  uint64_t inlinedSize = 0;
};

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
        growthLimit(growthLimit) {}

  LogicalResult run();

private:
  LogicalResult study(LLVM::LLVMFuncOp function);
  Plan makePlan(LLVM::LLVMFuncOp kernel);
  void copyCallees(LLVM::LLVMFuncOp kernel, ArrayRef<LLVM::LLVMFuncOp> reached);

  ModuleOp module;
  CallGraph graph;
  LLVMLayout layout;
  uint64_t growthLimit;
  legalize::TypeFinder pointerFinder = findPointers();
  legalize::TypeFinder handleFinder{llvm::IsaPred<LLVM::LLVMTargetExtType>};
  DenseMap<Operation *, Facts> facts;
  /// The functions that stay, and that some plan gives their final form.
  DenseSet<Operation *> done;
};

} // namespace

/// Needs the facts of the callees.
LogicalResult Inliner::study(LLVM::LLVMFuncOp function) {
  Facts own;
  for (Operation &op : function.getOps()) {
    ++own.size;
    Type moved = isa<LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp>(op)
                     ? op.getOperand(1).getType()
                     : getMovedType(&op);
    own.hidesPointers |=
        moved ? pointerFinder.findIn(moved) || handleFinder.findIn(moved)
              : isa<LLVM::IntToPtrOp, LLVM::PtrToIntOp>(op) ||
                    (isa<LLVM::InsertValueOp, LLVM::InsertElementOp>(op) &&
                     pointerFinder.findIn(op.getResult(0).getType()));
    auto call = dyn_cast<LLVM::CallOp>(op);
    LLVM::LLVMFuncOp callee = graph.getCallee(&op);
    if (call && !callee && !call.getCallee().value_or("").starts_with("llvm."))
      return emitError(op.getLoc(), "'")
             << call.getCallee().value_or("")
             << "' is not defined, and Vulkan cannot link; compile this "
                "together with the module that defines it";
    if (!callee)
      continue;
    auto found = facts.find(callee);
    if (found == facts.end())
      return emitError(op.getLoc(), "this call of '")
             << callee.getSymName() << "' is recursive; use a loop";
    own.hidesPointers |= found->second.hidesPointers;
    if (found->second.isBound)
      own.inlinedSize =
          llvm::SaturatingAdd(own.inlinedSize, found->second.inlinedSize);
  }
  own.inlinedSize = llvm::SaturatingAdd(own.inlinedSize, own.size);
  auto passesMemory = [&](Type type) {
    return pointerFinder.findIn(type) || handleFinder.findIn(type);
  };
  own.isBound = own.hidesPointers || isKernel(function) ||
                llvm::any_of(function.getArgumentTypes(), passesMemory) ||
                llvm::any_of(function.getResultTypes(), passesMemory);
  facts[function] = own;
  return success();
}

/// Leaves out the helpers that an earlier plan covers, which keeps the work
/// linear where kernels share many.
Plan Inliner::makePlan(LLVM::LLVMFuncOp kernel) {
  auto isCovered = [&](LLVM::LLVMFuncOp function) {
    return !facts[function].isBound && done.contains(function);
  };
  Plan plan = {kernel};
  uint64_t source = 0;
  for (LLVM::LLVMFuncOp function : graph.getReachable(kernel, isCovered)) {
    source += facts[function].size;
    if (function != kernel && facts[function].isBound)
      continue;
    plan.functions.push_back(function);
    plan.size = llvm::SaturatingAdd(plan.size, facts[function].inlinedSize);
  }
  if (plan.size <= llvm::SaturatingAdd(4 * source, growthLimit)) {
    done.insert_range(plan.functions);
    return plan;
  }
  plan = {kernel, /*copiesCallees=*/true, graph.getReachable(kernel)};
  for (LLVM::LLVMFuncOp function : plan.functions)
    plan.size += facts[function].size;
  return plan;
}

/// Moves the variables of constant size from `from` to the start of `entry`.
static void hoistAllocas(Block &from, Block &entry) {
  auto builder = OpBuilder::atBlockBegin(&entry);
  for (auto slot : llvm::to_vector(from.getOps<LLVM::AllocaOp>())) {
    if (!slot.getArraySize().getDefiningOp<LLVM::ConstantOp>())
      continue;
    Operation *size = builder.clone(*slot.getArraySize().getDefiningOp());
    slot.getArraySizeMutable().assign(size->getResult(0));
    slot->moveAfter(size);
    builder.setInsertionPointAfter(slot);
  }
}

/// The clone makes its own copy of each `byval` parameter.
static LLVM::LLVMFuncOp clone(LLVM::LLVMFuncOp function, LLVMLayout &layout) {
  LLVM::LLVMFuncOp result = function.clone();
  Region &into = result.getBody();
  auto builder = ImplicitLocOpBuilder::atBlockBegin(
      into.front().front().getLoc(), &into.front());
  for (BlockArgument argument : into.getArguments()) {
    auto type = function.getArgAttrOfType<TypeAttr>(
        argument.getArgNumber(), LLVM::LLVMDialect::getByValAttrName());
    if (!type)
      continue;
    auto stated = function.getArgAttrOfType<IntegerAttr>(
        argument.getArgNumber(), LLVM::LLVMDialect::getAlignAttrName());
    int64_t alignment = stated ? stated.getInt()
                               : int64_t(layout.getAlignment(type.getValue()));
    Value copy = LLVM::AllocaOp::create(
        builder, argument.getType(), type.getValue(),
        LLVM::ConstantOp::create(builder, builder.getI32Type(), 1), alignment);
    argument.replaceAllUsesWith(copy);
    emitCopy(builder, builder.getLoc(), copy, argument,
             layout.getSize(type.getValue()), alignment);
  }
  return result;
}

static void inlineCall(LLVM::CallOp call, Region &body) {
  Block *head = call->getBlock();
  Region &region = *head->getParent();
  for (auto [parameter, argument] :
       llvm::zip(body.getArguments(), call.getArgOperands()))
    parameter.replaceAllUsesWith(argument);
  hoistAllocas(body.front(), region.front());

  SmallVector<LLVM::ReturnOp> exits =
      llvm::to_vector(body.getOps<LLVM::ReturnOp>());
  if (body.hasOneBlock() && !exits.empty()) {
    call->replaceAllUsesWith(exits[0].getOperands());
    exits[0].erase();
    head->getOperations().splice(call->getIterator(),
                                 body.front().getOperations());
    return call.erase();
  }

  Block *rest = head->splitBlock(call);
  if (call.getNumResults() && exits.size() == 1)
    call->replaceAllUsesWith(exits[0].getOperands());
  else if (call.getNumResults())
    call.getResult().replaceAllUsesWith(
        rest->addArgument(call.getResult().getType(), call.getLoc()));
  for (LLVM::ReturnOp exit : exits) {
    OpBuilder builder(exit);
    LLVM::BrOp::create(builder, exit.getLoc(),
                       exit.getOperands().take_front(rest->getNumArguments()),
                       rest);
    exit.erase();
  }
  head->getOperations().splice(head->end(), body.front().getOperations());
  body.front().erase();
  region.getBlocks().splice(rest->getIterator(), body.getBlocks());
  call.erase();
}

void inlineCalls(LLVM::LLVMFuncOp caller, CallGraph &graph, LLVMLayout &layout,
                 function_ref<bool(LLVM::LLVMFuncOp)> isWanted) {
  // The last call comes first, since splitting a block moves all that follows.
  SmallVector<LLVM::CallOp> calls;
  auto collect = [&](Region &region) {
    for (auto call : region.getOps<LLVM::CallOp>())
      if (LLVM::LLVMFuncOp callee = graph.getCallee(call);
          callee && isWanted(callee))
        calls.push_back(call);
  };
  collect(caller.getBody());
  if (!calls.empty())
    hoistAllocas(caller.front(), caller.front());
  while (!calls.empty()) {
    LLVM::CallOp call = calls.pop_back_val();
    OwningOpRef<LLVM::LLVMFuncOp> copy = clone(graph.getCallee(call), layout);
    Region &body = copy->getBody();
    // Only locations with a debug scope need to say where they were inlined.
    for (Operation &op : body.getOps())
      if (isa<FusedLoc, CallSiteLoc>(op.getLoc()))
        op.setLoc(CallSiteLoc::get(op.getLoc(), call.getLoc()));
    collect(body);
    inlineCall(call, body);
  }
}

/// `reached` lists callees before their callers, and ends with `kernel`.
void Inliner::copyCallees(LLVM::LLVMFuncOp kernel,
                          ArrayRef<LLVM::LLVMFuncOp> reached) {
  DenseMap<Operation *, FlatSymbolRefAttr> copies;
  for (LLVM::LLVMFuncOp function : reached) {
    if (function != kernel) {
      LLVM::LLVMFuncOp copy = clone(function, layout);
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
    if (failed(study(function)))
      return failure();

  uint64_t room = kMaxModuleGrowth;
  for (LLVM::LLVMFuncOp function : order)
    room += facts[function].size;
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
             << kMaxModuleGrowth
             << " operations; compile fewer kernels at once";
    room -= size;
  }
  for (const Plan &plan : plans) {
    if (plan.copiesCallees)
      copyCallees(plan.kernel, plan.functions);
    else
      for (LLVM::LLVMFuncOp function : llvm::reverse(plan.functions))
        inlineCalls(function, graph, layout, [&](LLVM::LLVMFuncOp callee) {
          return facts[callee].isBound;
        });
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
  void runOnOperation() override {
    if (failed(Inliner(getOperation(), growthLimit).run()))
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::spv::pointers
