//===- Alternatives.cpp - The strings that a pointer may be ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenCL prints only strings in constant memory, and a shader only those that
// its host knows. C's strings are generic pointers, and LLVM merges two calls
// that differ in a string into one with a select or a phi.
//
//===----------------------------------------------------------------------===//

#include "Alternatives.h"

#include "SpvDialect/Kernel/Analysis/InitialBytes.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Addresses.h"

namespace mlir::spv::libraries {

Value addPhi(Block *block, Type type,
             function_ref<Value(Emitter &, BlockOperand &)> getIncoming) {
  for (BlockOperand &edge : block->getUses()) {
    Emitter emit(edge.getOwner());
    Value incoming = getIncoming(emit, edge);
    getEdgeOperands(edge).append(incoming);
  }
  return block->addArgument(type, block->getParent()->getLoc());
}

std::pair<Value, int64_t> findBase(Value pointer) {
  std::optional<LLVMLayout> layout;
  int64_t offset = 0;
  pointer = stripCasts(pointer);
  while (auto gep = pointer.getDefiningOp<LLVM::GEPOp>()) {
    if (!layout)
      layout.emplace(gep->getParentOfType<mlir::ModuleOp>());
    GEPOffset step = layout->getOffset(gep);
    if (!step.terms.empty())
      break;
    offset += step.constant;
    pointer = stripCasts(gep.getBase());
  }
  return {pointer, offset};
}

/// What `load` reads, if its variable is written only once. Unoptimized code
/// keeps every pointer in such a variable.
static Value getOnlyStored(LLVM::LoadOp load) {
  Value variable = stripCasts(load.getAddr()), stored;
  if (!variable.getDefiningOp<LLVM::AllocaOp>())
    return nullptr;
  bool hasOtherUse = hasUse(
      variable, llvm::IsaPred<LLVM::AddrSpaceCastOp>, [&](OpOperand &use) {
        auto store = dyn_cast<LLVM::StoreOp>(use.getOwner());
        if (store && &use == &store.getAddrMutable())
          return bool(std::exchange(stored, store.getValue()));
        return !isa<LLVM::LoadOp, LLVM::LifetimeStartOp, LLVM::LifetimeEndOp,
                    LLVM::DbgDeclareOp>(use.getOwner());
      });
  return hasOtherUse ? nullptr : stored;
}

static std::optional<StringRef> readString(Value base, int64_t offset,
                                           SymbolTable &symbols) {
  if (base.getDefiningOp<LLVM::ZeroOp>())
    return "(null)";
  auto address = base.getDefiningOp<LLVM::AddressOfOp>();
  auto global = address
                    ? symbols.lookup<LLVM::GlobalOp>(address.getGlobalName())
                    : nullptr;
  if (!global || !global.getConstant() || global.getExternallyInitialized() ||
      offset < 0)
    return std::nullopt;
  if (auto text = dyn_cast_or_null<StringAttr>(global.getValueOrNull()))
    return text.getValue().substr(offset).split('\0').first;
  if (hasInitialValue(global) && startsBlank(global))
    return "";
  return std::nullopt;
}

namespace {
using Alternatives = SmallVector<Alternative>;

struct Search {
  FailureOr<Alternatives> find(Emitter &emit, Value pointer);
  FailureOr<Alternatives> findInSelect(Emitter &emit, LLVM::SelectOp select);
  FailureOr<Alternatives> findInPhi(BlockArgument phi);

  SymbolTable &symbols;
  int budget = kSearchBudget;
};
} // namespace

/// The condition for `text`, which is false if that is no alternative.
static Value getCondition(Emitter &emit, ArrayRef<Alternative> alternatives,
                          StringRef text) {
  for (const Alternative &each : alternatives)
    if (each.text == text)
      return each.condition;
  return emit.zero(emit.getI1Type());
}

static void addTexts(Alternatives &all, ArrayRef<Alternative> more) {
  for (const Alternative &each : more)
    if (llvm::none_of(all, [&](auto &old) { return old.text == each.text; }))
      all.push_back(each);
}

FailureOr<Alternatives> Search::findInSelect(Emitter &emit,
                                             LLVM::SelectOp select) {
  FailureOr<Alternatives> ifTrue = find(emit, select.getTrueValue());
  FailureOr<Alternatives> ifFalse = find(emit, select.getFalseValue());
  if (failed(ifTrue) || failed(ifFalse))
    return failure();
  Alternatives all = *ifTrue;
  addTexts(all, *ifFalse);
  for (Alternative &each : all) {
    Value first = getCondition(emit, *ifTrue, each.text);
    each.condition = emit.select(select.getCondition(), first,
                                 getCondition(emit, *ifFalse, each.text));
  }
  return all;
}

FailureOr<Alternatives> Search::findInPhi(BlockArgument phi) {
  Alternatives all;
  DenseMap<BlockOperand *, Alternatives> byEdge;
  for (BlockOperand &edge : phi.getOwner()->getUses()) {
    Emitter emit(edge.getOwner());
    FailureOr<Alternatives> some =
        find(emit, getEdgeOperands(edge)[phi.getArgNumber()]);
    if (failed(some))
      return failure();
    addTexts(all, *some);
    byEdge[&edge] = std::move(*some);
  }
  for (Alternative &each : all)
    each.condition =
        addPhi(phi.getOwner(), each.condition.getType(),
               [&](Emitter &emit, BlockOperand &edge) {
                 return getCondition(emit, byEdge[&edge], each.text);
               });
  return all;
}

FailureOr<Alternatives> Search::find(Emitter &emit, Value pointer) {
  // A cycle of phis ends here too.
  if (--budget < 0)
    return failure();
  auto [base, offset] = findBase(pointer);
  auto only = [&](StringRef text) {
    return Alternatives{{text.str(), emit.constant(emit.getI1Type(), 1)}};
  };
  if (std::optional<StringRef> text = readString(base, offset, symbols))
    return only(*text);
  if (offset != 0)
    return failure();
  if (isUndefined(base))
    return Alternatives();
  if (auto select = base.getDefiningOp<LLVM::SelectOp>())
    return findInSelect(emit, select);
  if (isPhi(base))
    return findInPhi(cast<BlockArgument>(base));

  auto load = base.getDefiningOp<LLVM::LoadOp>();
  Value stored = load ? getOnlyStored(load) : nullptr;
  if (!stored || !isPointer(stored))
    return failure();
  // The conditions of a stored choice need not be good where it is loaded.
  Emitter atStore(emit);
  atStore.setInsertionPointAfterValue(stored);
  FailureOr<Alternatives> found = find(atStore, stored);
  if (failed(found) || found->size() != 1)
    return failure();
  return only(found->front().text);
}

SmallVector<Alternative> findStrings(LibraryCall &call, Value pointer) {
  if (auto function = call.op->getParentOfType<LLVM::LLVMFuncOp>())
    call.state.printers.insert(function);
  if (!isPointer(pointer))
    return {};
  Search search{call.state.helpers.getSymbols()};
  return search.find(call, pointer).value_or(Alternatives());
}

void forAlternative(Emitter &emit, ArrayRef<Alternative> alternatives,
                    function_ref<void(StringRef)> body) {
  if (alternatives.size() == 1)
    return body(alternatives[0].text);
  for (const Alternative &each : alternatives)
    emit.ifThen(each.condition, [&] { body(each.text); });
}

} // namespace mlir::spv::libraries
