//===- References.cpp - What handles and their pointers refer to ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "References.h"

#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::hlsl;

Value hlsl::emitOffset(Emitter &emit, const GEPOffset &offset) {
  Value sum = emit.word(offset.constant);
  for (auto [index, stride] : offset.terms)
    sum = emit.add(emit.mul(emit.resize(index, 32, /*isSigned=*/true), stride),
                   sum);
  return sum;
}

/// The value that `use` is passed on as, or null.
static Value getCopy(OpOperand &use) {
  Operation *user = use.getOwner();
  if (auto branch = dyn_cast<BranchOpInterface>(user))
    return branch.getSuccessorBlockArgument(use.getOperandNumber())
        .value_or(BlockArgument());
  bool passes = isa<LLVM::SelectOp>(user)
                    ? use.getOperandNumber() != 0
                    : isa<LLVM::GEPOp, LLVM::AddrSpaceCastOp>(user) &&
                          use.getOperandNumber() == 0;
  return passes ? user->getResult(0) : Value();
}

/// Finds the pointers that lead into resources and nowhere else.
void References::findPointers(ArrayRef<Block *> blocks) {
  SmallVector<Value> pending;
  auto spread = [&](function_ref<bool(Value)> change) {
    while (!pending.empty())
      if (Value value = pending.pop_back_val(); value && change(value))
        for (OpOperand &use : value.getUses())
          pending.push_back(getCopy(use));
  };
  for (Block *block : blocks)
    for (Operation &op : *block)
      if (getResourceCall(&op) == ResourceCall::GetPointer)
        llvm::append_range(pending, op.getResults());
  spread([&](Value value) { return pointers.insert(value).second; });

  for (Block *block : blocks)
    for (Operation &op : *block)
      for (OpOperand &use : op.getOpOperands())
        if (isa<LLVM::LLVMPointerType>(use.get().getType()) &&
            !pointers.contains(use.get()) && !isBlank(use.get()))
          pending.push_back(getCopy(use));
  spread([&](Value value) { return pointers.erase(value); });
}

unsigned References::getGroup(const void *key) {
  unsigned group =
      groupNumbers.try_emplace(key, groupNumbers.size()).first->second;
  groups.insert(group);
  return group;
}

/// A handle's two lanes take as much memory as the handle did.
static Type getPackedType(Type type) {
  return VectorType::get(isResourceHandle(type) ? 2 : 4,
                         IntegerType::get(type.getContext(), 32));
}

void References::pack(Emitter &emit, OpOperand &use, unsigned group) {
  const Reference *reference = find(use.get());
  if (reference && reference->resource)
    members.emplace_back(group, reference->resource);
  else if (reference)
    groups.unionSets(group, reference->group);
  if (packed.contains(use.get()))
    return;

  Type type = getPackedType(use.get().getType());
  if (!reference)
    return use.set(emit.zero(type));
  SmallVector<Value> lanes = {reference->id, reference->slot};
  if (reference->element)
    lanes.append({reference->element, emitOffset(emit, reference->offset)});
  use.set(emit.compose(type, lanes));
}

void References::unpack(Emitter &emit, Value vector, unsigned group) {
  packed[vector] = vector.getType();
  vector.setType(getPackedType(vector.getType()));
  Reference reference;
  reference.group = group;
  SmallVector<Value> lanes = emit.members(vector);
  reference.id = lanes[0];
  reference.slot = lanes[1];
  if (lanes.size() > 2) {
    reference.element = lanes[2];
    reference.offset.terms.emplace_back(lanes[3], 1);
  }
  references[vector] = reference;
}

LogicalResult References::visitCreation(LLVM::CallIntrinsicOp call) {
  bool isCounter = getResourceCall(call) == ResourceCall::MakeCounter;
  ValueRange arguments = call.getArgs();
  const Reference *counted =
      isCounter && !arguments.empty() ? find(arguments[0]) : nullptr;
  if (isCounter ? !counted || !counted->resource : arguments.size() != 5)
    return emitError(call.getLoc(), "cannot tell which resource this makes");
  Reference reference;
  reference.slot = counted ? counted->slot : arguments[3];
  reference.resource =
      resources.get(call, counted ? counted->resource : nullptr);
  if (!reference.resource)
    return failure();
  Emitter emit(call);
  reference.id = emit.word(int64_t(reference.resource->id));
  references[call.getResult(0)] = reference;
  return success();
}

LogicalResult References::visit(Operation *op) {
  Emitter emit(op);
  if (op->hasSuccessors()) {
    for (OpOperand &use : op->getOpOperands())
      if (Value phi = getCopy(use); packed.contains(phi))
        pack(emit, use, getGroup(phi.getAsOpaquePointer()));
  } else if (auto store = dyn_cast<LLVM::StoreOp>(op)) {
    Type type = getOldType(store.getValue());
    if (isResourceHandle(type)) {
      pack(emit, store.getValueMutable(), getGroup(type.getAsOpaquePointer()));
      return success();
    }
  }

  Value result = op->getNumResults() == 1 ? op->getResult(0) : Value();
  if (!result || !isReference(result)) {
    if (isa<LLVM::DbgValueOp, LLVM::DbgDeclareOp>(op) &&
        (isReference(op->getOperand(0)) || find(op->getOperand(0))))
      obsolete.push_back(op);
    else if (getResourceCall(op) != ResourceCall::None ||
             llvm::any_of(op->getOpOperands(),
                          [&](OpOperand &use) { return isFinalUse(use); }))
      users.push_back(op);
    return success();
  }

  if (isa<LLVM::SelectOp, LLVM::LoadOp>(op)) {
    // The handles in memory have a group for each type.
    unsigned group = getGroup(
        isa<LLVM::LoadOp>(op) ? result.getType().getAsOpaquePointer() : op);
    for (OpOperand &use : op->getOpOperands().drop_front())
      pack(emit, use, group);
    emit.setInsertionPointAfter(op);
    unpack(emit, result, group);
    return success();
  }

  obsolete.push_back(op);
  ResourceCall intrinsic = getResourceCall(op);
  if (intrinsic == ResourceCall::MakeHandle ||
      intrinsic == ResourceCall::MakeCounter)
    return visitCreation(cast<LLVM::CallIntrinsicOp>(op));
  if (isBlank(result))
    return success();
  const Reference *base =
      op->getNumOperands() ? find(op->getOperand(0)) : nullptr;
  if (!base || (intrinsic != ResourceCall::GetPointer &&
                !isa<LLVM::GEPOp, LLVM::AddrSpaceCastOp, LLVM::FreezeOp>(op)))
    return emitError(op->getLoc(), "cannot tell which resource this uses; a "
                                   "local one must be assigned first");
  Reference reference = *base;
  if (auto gep = dyn_cast<LLVM::GEPOp>(op))
    append(reference.offset, layout.getOffset(gep));
  else if (intrinsic != ResourceCall::None)
    reference.element = op->getOperand(1);
  references[result] = reference;
  return success();
}

LogicalResult References::trace(LLVM::LLVMFuncOp function) {
  auto blocks = llvm::to_vector(
      llvm::ReversePostOrderTraversal<Block *>(&function.front()));
  findPointers(blocks);
  SmallVector<Operation *> ops;
  for (Block *block : blocks)
    llvm::append_range(ops, llvm::make_pointer_range(*block));

  for (Block *block : llvm::drop_begin(blocks)) {
    Emitter emit(&block->front());
    for (BlockArgument phi : block->getArguments())
      if (isReference(phi))
        unpack(emit, phi, getGroup(phi.getAsOpaquePointer()));
  }
  return success(
      llvm::all_of(ops, [&](Operation *op) { return succeeded(visit(op)); }));
}

bool References::isFinalUse(OpOperand &use) const {
  return find(use.get()) && !packed.contains(getCopy(use));
}

const Reference *References::find(Value value) const {
  auto found = references.find(value);
  return found == references.end() ? nullptr : &found->second;
}

SmallVector<Resource *, 1>
References::getCandidates(const Reference &reference) const {
  if (reference.resource)
    return {reference.resource};
  if (candidates.empty()) {
    DenseSet<std::pair<unsigned, Resource *>> seen;
    for (auto [group, resource] : members)
      if (unsigned leader = groups.getLeaderValue(group);
          seen.insert({leader, resource}).second)
        candidates[leader].push_back(resource);
  }
  return candidates.lookup(groups.getLeaderValue(reference.group));
}

void References::eraseObsolete() {
  for (Operation *op : llvm::reverse(obsolete))
    op->erase();
}
