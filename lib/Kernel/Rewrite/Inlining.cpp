//===- Inlining.cpp - Inlining from the top down --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Inlining.h"

#include "SpvDialect/Kernel/Rewrite/Members.h"

namespace mlir::spv {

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

LLVM::LLVMFuncOp cloneWithOwnCopies(LLVM::LLVMFuncOp function,
                                    LLVMLayout &layout) {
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

static void replaceByBody(LLVM::CallOp call, Region &body) {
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

void hoistAllocas(LLVM::LLVMFuncOp function) {
  hoistAllocas(function.front(), function.front());
}

SmallVector<LLVM::CallOp> inlineCall(LLVM::CallOp call, CallGraph &graph,
                                     LLVMLayout &layout) {
  OwningOpRef<LLVM::LLVMFuncOp> copy =
      cloneWithOwnCopies(graph.getCallee(call), layout);
  // Only locations with a debug scope need to say where they were inlined.
  for (Operation &op : copy->getOps())
    if (isa<FusedLoc, CallSiteLoc>(op.getLoc()))
      op.setLoc(CallSiteLoc::get(op.getLoc(), call.getLoc()));
  SmallVector<LLVM::CallOp> calls = graph.findCalls(*copy);
  replaceByBody(call, copy->getBody());
  return calls;
}

void inlineCalls(LLVM::LLVMFuncOp caller, InliningPlan<CallGraph> &plan,
                 LLVMLayout &layout) {
  bool isFirst = true;
  plan.inlineInto(caller, [&](LLVM::CallOp call, LLVM::LLVMFuncOp) {
    if (std::exchange(isFirst, false))
      hoistAllocas(caller);
    return inlineCall(call, plan.graph, layout);
  });
}

LLVM::LLVMFuncOp outlineBody(LLVM::LLVMFuncOp function,
                             ArrayRef<LLVM::CallOp> calls,
                             SymbolTable &symbols) {
  LLVM::LLVMFuncOp body = function.cloneWithoutRegions();
  body.setSymName((function.getSymName() + ".body").str());
  body.setLinkage(LLVM::Linkage::Internal);
  body.setCConv(LLVM::CConv::SPIR_FUNC);
  spvk::kEntryPoint.remove(body);
  body.getBody().takeBody(function.getBody());
  symbols.insert(body, function->getIterator());
  for (LLVM::CallOp call : calls) {
    call.setCalleeAttr(FlatSymbolRefAttr::get(body));
    call.setCConv(body.getCConv());
  }

  // A subprogram describes one function.
  if (auto fused = dyn_cast<FusedLoc>(function.getLoc()))
    function->setLoc(
        FusedLoc::get(function.getContext(), fused.getLocations()));
  ImplicitLocOpBuilder builder(function.getLoc(), function.getContext());
  builder.setInsertionPointToStart(function.addEntryBlock(builder));
  auto call = LLVM::CallOp::create(builder, body, function.getArguments());
  call.setCConv(body.getCConv());
  LLVM::ReturnOp::create(builder, call.getResults());
  return body;
}

} // namespace mlir::spv
