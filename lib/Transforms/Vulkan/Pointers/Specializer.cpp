//===- Specializer.cpp - Plans which pointer calls stay -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Specializer.h"

#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Members.h"

#include <map>

namespace mlir::spv::pointers {

/// A call that passes such a pointer is inlined.
constexpr Target kUnknownTarget = 0;
/// Any private variable that is only accessed at constant offsets.
constexpr Target kUnindexedPrivate = 1;
constexpr Target kNoPointer = 2;
constexpr Target kFirstVariable = 3;

/// A function with fewer operations costs more to call than to inline, since
/// its arguments must stay in memory.
constexpr uint64_t kLeastSharedSize = 100;
/// How many values to examine for one origin. The bound keeps this linear.
constexpr size_t kSearchBudget = 64;
/// Later passes set or copy up to this many words without a loop.
constexpr uint64_t kChunkWords = 16;
constexpr uint64_t kMaxChunks = 8;

/// The one value that all of `pointers` are offsets from, or null.
static Value findOrigin(ValueRange pointers) {
  auto origins = findOrigins(pointers, Through::Offsets, kSearchBudget);
  return origins && origins->size() == 1 ? origins->front() : Value();
}

/// If `op` sets or copies few enough bytes to do without a loop, how many of
/// them one such op may take. Otherwise 0.
static uint64_t getChunkSize(Operation *op, LLVMLayout &layout) {
  if (!isa<LLVM::MemsetOp, LLVM::MemcpyOp>(op))
    return 0;
  uint64_t word = std::min<uint64_t>(getAddress(op, layout).alignment, 4);
  if (isa<LLVM::MemcpyOp>(op))
    word = std::min(word, getAddress(op, layout, 1).alignment);
  std::optional<APInt> length = getConstant(op->getOperand(2));
  return length && length->ule(word * kChunkWords * kMaxChunks)
             ? word * kChunkWords
             : 0;
}

void splitPrivateTransfers(LLVM::LLVMFuncOp function, LLVMLayout &layout) {
  auto mayBePrivate = [](Value value) {
    return isPointer(value) && (getSpace(value) == kPrivateSpace ||
                                getSpace(value) == kGenericSpace);
  };
  function.walk([&](Operation *op) {
    uint64_t chunk = getChunkSize(op, layout);
    if (!chunk || llvm::none_of(op->getOperands(), mayBePrivate))
      return;
    uint64_t length = getConstant(op->getOperand(2))->getZExtValue();
    if (length <= chunk)
      return;
    Emitter emit(op);
    for (uint64_t offset = 0; offset < length; offset += chunk) {
      SmallVector<Value> operands(op->getOperands());
      for (Value &operand : operands)
        if (isPointer(operand))
          operand = emit.elementAddress(operand, emit.getI8Type(),
                                        emit.word(int64_t(offset)));
      operands[2] = emit.constant(operands[2].getType(),
                                  int64_t(std::min(chunk, length - offset)));
      // What the op states of the whole does not hold for each chunk.
      Operation *part = emit.clone(*op);
      part->setOperands(operands);
      Attribute aligned = emit.getDictionaryAttr(emit.getNamedAttr(
          LLVM::LLVMDialect::getAlignAttrName(),
          emit.getI64IntegerAttr(int64_t(chunk / kChunkWords))));
      cast<ArgAndResultAttrsOpInterface>(part).setArgAttrsAttr(
          emit.getArrayAttr(llvm::map_to_vector(operands, [&](Value each) {
            return isPointer(each) ? aligned : emit.getDictionaryAttr({});
          })));
    }
    op->erase();
  });
}

Specializer::Specializer(CallGraph &graph, LLVMLayout &layout,
                         ArrayRef<LLVM::LLVMFuncOp> order,
                         const DenseSet<Operation *> &passesPointers,
                         const DenseSet<Operation *> &movesPointers,
                         const InliningPlan<CallGraph> &inlining,
                         uint64_t leastSaving)
    : graph(graph), layout(layout), passesPointers(passesPointers),
      inlining(inlining), leastSaving(leastSaving),
      pointersAndHandles(
          llvm::IsaPred<LLVM::LLVMPointerType, LLVM::LLVMTargetExtType>) {
  for (size_t rank = 0; rank < order.size(); ++rank) {
    LLVM::LLVMFuncOp function = order[rank];
    Summary summary;
    summary.rank = rank;
    if (!graph.getCallees(function).empty())
      summary.calls = graph.findCalls(function);
    if (passesPointers.contains(function) && !isKernel(function)) {
      summary.canStay = !movesPointers.contains(function) && canStay(function);
      // Callees come first, so that finding a usage never recurs.
      for (Value parameter : function.getArguments())
        if (isPointer(parameter))
          getUsage(parameter);
    }
    summaries[function] = std::move(summary);
  }
}

/// Whether the lowering of `function` and its callees can do without seeing
/// where their pointers come from.
bool Specializer::canStay(LLVM::LLVMFuncOp function) {
  LLVM::LLVMFunctionType type = function.getFunctionType();
  if (llvm::any_of(type.getParams(), [&](Type each) {
        return !isa<LLVM::LLVMPointerType>(each) &&
               pointersAndHandles.findIn(each);
      }))
    return false;
  if (pointersAndHandles.findIn(type.getReturnType()))
    return false;
  return llvm::all_of(function.getOps(), [&](Operation &op) {
    if (LLVM::LLVMFuncOp callee = graph.getCallee(&op))
      return !passesPointers.contains(callee) || summaries.at(callee).canStay;
    if (llvm::none_of(op.getOperands(), isPointer))
      return true;
    // Comparing pointers into two buffers would take device addresses.
    if (isa<LLVM::ICmpOp>(op))
      return bool(findOrigin(op.getOperands()));
    // Printf must see its strings, and a query asks where a pointer points.
    if (auto call = dyn_cast<spvk::InstOp>(op))
      return call.getInst() != Inst::CL_printf &&
             llvm::none_of(op.getResultTypes(), [&](Type each) {
               return pointersAndHandles.findIn(each);
             });
    return !isa<LLVM::CallOp, LLVM::CallIntrinsicOp>(op);
  });
}

/// What the owner of `use` does with that pointer, if it derives no other.
Specializer::Usage Specializer::getUsage(OpOperand &use) {
  Operation *op = use.getOwner();
  if (isa<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp, LLVM::DbgDeclareOp,
          LLVM::DbgValueOp>(op))
    return Usage::ConstantOffsets;
  if (std::optional<Access> access = getAccess(op)) {
    if (access->operand != use.getOperandNumber() ||
        pointersAndHandles.findIn(access->type))
      return Usage::Opaque;
    return access->isVolatile ? Usage::Indexed : Usage::ConstantOffsets;
  }
  if (LLVM::LLVMFuncOp callee = graph.getCallee(op)) {
    unsigned index = use.getOperandNumber();
    if (isKernel(callee) || index >= callee.getNumArguments())
      return Usage::Opaque;
    Usage usage = usages.at(callee.getArgument(index));
    // The callee copies such an argument, perhaps with a loop.
    return callee.getArgAttr(index, LLVM::LLVMDialect::getByValAttrName())
               ? std::max(usage, Usage::Indexed)
               : usage;
  }
  if (getChunkSize(op, layout))
    return Usage::ConstantOffsets;
  return isa<LLVM::PtrToIntOp, LLVM::InsertValueOp, LLVM::InsertElementOp,
             LLVM::ReturnOp>(op)
             ? Usage::Opaque
             : Usage::Indexed;
}

/// Follows offsets and casts, which form a tree. A choice counts as an index.
Specializer::Usage Specializer::getUsage(Value pointer) {
  if (auto known = usages.find(pointer); known != usages.end())
    return known->second;
  Usage usage = Usage::ConstantOffsets;
  SmallVector<Value> derived = {pointer};
  while (!derived.empty()) {
    for (OpOperand &use : derived.pop_back_val().getUses()) {
      Operation *op = use.getOwner();
      if (!isa<LLVM::GEPOp, LLVM::AddrSpaceCastOp, LLVM::BitcastOp>(op)) {
        usage = std::max(usage, getUsage(use));
        continue;
      }
      derived.push_back(op->getResult(0));
      if (!llvm::all_of(op->getOperands().drop_front(), [](Value index) {
            return getConstant(index).has_value();
          }))
        usage = std::max(usage, Usage::Indexed);
    }
  }
  return usages[pointer] = usage;
}

Target Specializer::getTarget(Value argument, Instance &caller) {
  if (!isPointer(argument))
    return kNoPointer;
  Value origin = findOrigin(argument);
  if (!origin)
    return kUnknownTarget;
  auto getNumber = [&](const void *definition, Instance *owner) {
    return targets
        .try_emplace({definition, owner}, kFirstVariable + targets.size())
        .first->second;
  };
  if (auto address = origin.getDefiningOp<LLVM::AddressOfOp>())
    return getNumber(address.getGlobalNameAttr().getAsOpaquePointer(), nullptr);

  Type privateType;
  if (auto slot = origin.getDefiningOp<LLVM::AllocaOp>()) {
    privateType = LLVM::LLVMArrayType::get(
        slot.getElemType(),
        getConstant(slot.getArraySize()).value_or(APInt()).getLimitedValue());
  } else if (auto parameter = dyn_cast<BlockArgument>(origin);
             !parameter || isPhi(parameter)) {
    return kUnknownTarget;
  } else if (auto copied = dyn_cast_or_null<TypeAttr>(getArgumentAttr(
                 parameter, LLVM::LLVMDialect::getByValAttrName()))) {
    // The ABI reads a kernel's struct in place, where it sees all the uses.
    if (isKernel(caller.function))
      return kUnknownTarget;
    privateType = copied.getValue();
  } else if (!caller.parameters.empty()) {
    return caller.parameters[parameter.getArgNumber()];
  }

  if (!privateType)
    return getNumber(origin.getAsOpaquePointer(), &caller);

  Usage usage = getUsage(origin);
  if (usage == Usage::Opaque || pointersAndHandles.findIn(privateType))
    return kUnknownTarget;
  if (usage == Usage::ConstantOffsets)
    return kUnindexedPrivate;
  size_t knownCount = targets.size();
  Target own = getNumber(origin.getAsOpaquePointer(), &caller);
  if (targets.size() == knownCount || !caller.kernel)
    return own;
  SmallVector<Target> &overlay = overlays[privateType];
  size_t index = overlaysTaken[{caller.kernel, privateType}]++;
  if (index == overlay.size())
    overlay.push_back(own);
  return targets[{origin.getAsOpaquePointer(), &caller}] = overlay[index];
}

bool Specializer::isWorthSharing(LLVM::LLVMFuncOp function,
                                 uint64_t calls) const {
  uint64_t size = inlining.getFinalSize(function);
  return calls > 1 && size >= std::min(kLeastSharedSize, leastSaving) &&
         llvm::SaturatingMultiply(calls - 1, size) >= leastSaving;
}

std::optional<Specialization>
Specializer::plan(ArrayRef<LLVM::LLVMFuncOp> roots, uint64_t budget) {
  struct Site {
    Instance *caller;
    size_t index;
  };
  // The calls that have no copy yet, by their callee's rank. Taking the highest
  // first means that all calls of a function are known when it is its turn.
  std::map<size_t, SmallVector<Site>, std::greater<>> open;
  Specialization result;
  targets.clear();
  overlays.clear();
  overlaysTaken.clear();
  auto add = [&](LLVM::LLVMFuncOp function, ArrayRef<Target> parameters) {
    Instance &instance = result.instances.emplace_back(Instance{function});
    instance.parameters.assign(parameters.begin(), parameters.end());
    result.size += inlining.getOwnSize(function);
    for (LLVM::CallOp call : summaries.at(function).calls) {
      if (LLVM::LLVMFuncOp callee = graph.getCallee(call);
          passesPointers.contains(callee))
        open[summaries.at(callee).rank].push_back(
            {&instance, instance.callees.size()});
      instance.callees.push_back(nullptr);
    }
    return &instance;
  };
  for (LLVM::LLVMFuncOp root : roots)
    add(root, {})->kernel = isKernel(root) ? root.getOperation() : nullptr;

  while (!open.empty()) {
    SmallVector<Site> sites = std::move(open.extract(open.begin()).mapped());
    LLVM::LLVMFuncOp callee;
    std::vector<SmallVector<Target>> keys;
    for (auto [caller, index] : sites) {
      LLVM::CallOp call = summaries.at(caller->function).calls[index];
      callee = graph.getCallee(call);
      keys.push_back(llvm::map_to_vector(
          call.getArgOperands(),
          [&, from = caller](Value each) { return getTarget(each, *from); }));
    }
    llvm::MapVector<ArrayRef<Target>, SmallVector<Site, 1>> groups;
    for (auto [key, site] : llvm::zip(keys, sites))
      groups[key].push_back(site);

    for (auto &[key, group] : groups) {
      bool isShared = summaries.at(callee).canStay &&
                      !llvm::is_contained(key, kUnknownTarget) &&
                      isWorthSharing(callee, group.size());
      Instance *copy = nullptr;
      for (auto [caller, index] : group) {
        if (!copy || !isShared)
          copy = add(callee, key);
        copy->isShared = isShared;
        copy->kernel = isShared ? nullptr : caller->kernel;
        caller->callees[index] = copy;
        if (result.size > budget)
          return std::nullopt;
      }
    }
  }
  return result;
}

} // namespace mlir::spv::pointers
