//===- ExpandAtomics.cpp - Expands the atomics that SPIR-V lacks ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Everything is done on an integer word of 32 or 64 bits. A smaller value is a
// field of the aligned word around it, and a compare-exchange of that word
// leaves its neighbours as they are.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Transforms/Legalize/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_EXPANDATOMICSPASS
#include "SpvDialect/Transforms/Legalize/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {

using LLVM::AtomicBinOp;
using LLVM::AtomicOrdering;

constexpr unsigned kWordSize = 4;

/// What `atomicrmw` leaves in memory.
static Value combine(Emitter &emit, AtomicBinOp kind, Value old, Value value) {
  auto apply = [&](StringRef name) {
    return emit.createNamed(name, old.getType(), {old, value});
  };
  switch (kind) {
  case AtomicBinOp::xchg:
    return value;
  case AtomicBinOp::nand:
    return emit.bitNot(emit.bitAnd(old, value));
  case AtomicBinOp::max:
    return apply("intr.smax");
  case AtomicBinOp::min:
    return apply("intr.smin");
  case AtomicBinOp::umax:
    return apply("intr.umax");
  case AtomicBinOp::umin:
    return apply("intr.umin");
  case AtomicBinOp::fmax:
    return apply("intr.maxnum");
  case AtomicBinOp::fmin:
    return apply("intr.minnum");
  case AtomicBinOp::fmaximum:
    return apply("intr.maximum");
  case AtomicBinOp::fminimum:
    return apply("intr.minimum");
  case AtomicBinOp::usub_sat:
    return apply("intr.usub.sat");
  case AtomicBinOp::usub_cond:
    return emit.select(emit.ult(old, value), old, emit.sub(old, value));
  case AtomicBinOp::uinc_wrap:
    return emit.select(emit.ult(old, value), emit.add(old, 1), 0);
  case AtomicBinOp::udec_wrap:
    // At zero the decrement wraps, and so is above any value too.
    return emit.pick(Predicate::ult, emit.sub(old, 1), value);
  default:
    return apply(LLVM::stringifyAtomicBinOp(kind).ltrim('_'));
  }
}

namespace {
/// Rewrites one atomic access as accesses to the word that holds its value.
class WordAccess {
public:
  WordAccess(Emitter &emit, Operation *op, Type type, unsigned size)
      : emit(emit), type(type), width(8 * size),
        wordType(emit.getIntegerType(8 * std::max(size, kWordSize))),
        address(op->getOperand(isa<LLVM::StoreOp>(op))),
        shift(emit.zero(wordType)), isVolatile(op->hasAttr("volatile_")) {
    if (auto name = op->getAttrOfType<StringAttr>("syncscope"))
      scope = name;
    if (isWholeWord() || getAccess(op)->alignment >= kWordSize)
      return;
    Value offset = emit.bitAnd(emit.create<LLVM::PtrToIntOp>(wordType, address),
                               kWordSize - 1);
    address =
        emit.elementAddress(address, emit.getI8Type(), emit.negate(offset));
    shift = emit.shl(offset, 3);
  }

  Value load(AtomicOrdering ordering) { return extract(loadWord(ordering)); }
  void store(Value value, AtomicOrdering ordering);
  Value modify(AtomicBinOp kind, Value value, AtomicOrdering ordering);
  Value compareExchange(LLVM::AtomicCmpXchgOp exchange);

private:
  bool isWholeWord() const { return width == wordType.getWidth(); }
  unsigned getAlignment() const { return wordType.getWidth() / 8; }

  Value extract(Value word) {
    Value bits = emit.resize(emit.lshr(word, shift), width);
    if (isa<LLVM::LLVMPointerType>(type))
      return emit.create<LLVM::IntToPtrOp>(type, bits);
    return emit.bitcast(bits, type);
  }

  Value insert(Value word, Value value) {
    Type integer = emit.getIntegerType(width);
    Value bits = isa<LLVM::LLVMPointerType>(type)
                     ? emit.createNamed("ptrtoint", integer, value)
                     : emit.bitcast(value, integer);
    Value field = emit.constant(
        wordType, APInt::getLowBitsSet(wordType.getWidth(), width));
    Value others = emit.bitAnd(word, emit.bitNot(emit.shl(field, shift)));
    return emit.bitOr(others,
                      emit.shl(emit.resize(bits, wordType.getWidth()), shift));
  }

  Value loadWord(AtomicOrdering ordering) {
    return emit.create<LLVM::LoadOp>(
        wordType, address, getAlignment(), isVolatile, /*isNonTemporal=*/false,
        /*isInvariant=*/false,
        /*isInvariantGroup=*/false, ordering, scope);
  }

  /// Gives the word that was found, and whether it was replaced.
  SmallVector<Value> exchangeWord(Value expected, Value desired,
                                  AtomicOrdering success,
                                  AtomicOrdering failure) {
    return emit.members(emit.create<LLVM::AtomicCmpXchgOp>(
        address, expected, desired, success, failure, scope, getAlignment(),
        /*isWeak=*/false, isVolatile));
  }

  Emitter &emit;
  Type type;
  unsigned width;
  IntegerType wordType;
  Value address, shift;
  bool isVolatile;
  StringRef scope;
};
} // namespace

void WordAccess::store(Value value, AtomicOrdering ordering) {
  if (!isWholeWord()) {
    modify(AtomicBinOp::xchg, value,
           std::max(ordering, AtomicOrdering::monotonic));
    return;
  }
  emit.create<LLVM::StoreOp>(insert(emit.zero(wordType), value), address,
                             getAlignment(), isVolatile,
                             /*isNonTemporal=*/false,
                             /*isInvariantGroup=*/false, ordering, scope);
}

Value WordAccess::modify(AtomicBinOp kind, Value value,
                         AtomicOrdering ordering) {
  Value first = loadWord(AtomicOrdering::monotonic);
  return extract(emit.repeatUntil(first, [&](MutableArrayRef<Value> word) {
    Value desired =
        insert(word[0], combine(emit, kind, extract(word[0]), value));
    SmallVector<Value> result =
        exchangeWord(word[0], desired, ordering, AtomicOrdering::monotonic);
    word[0] = result[0];
    return result[1];
  })[0]);
}

/// Tries again only if it was a neighbour that had changed.
Value WordAccess::compareExchange(LLVM::AtomicCmpXchgOp exchange) {
  Value replaced;
  auto attempt = [&](MutableArrayRef<Value> word) {
    SmallVector<Value> result = exchangeWord(
        insert(word[0], exchange.getCmp()), insert(word[0], exchange.getVal()),
        exchange.getSuccessOrdering(), exchange.getFailureOrdering());
    word[0] = result[0];
    replaced = result[1];
    if (isWholeWord())
      return replaced;
    return emit.bitOr(replaced, emit.ne(extract(word[0]), exchange.getCmp()));
  };
  Value word = emit.zero(wordType);
  if (isWholeWord())
    attempt(word);
  else
    word = emit.repeatUntil(loadWord(AtomicOrdering::monotonic), attempt)[0];
  return emit.compose(exchange.getType(), {extract(word), replaced});
}

static Rewrite expandAtomic(Emitter &emit, Operation *op, LLVMLayout &layout) {
  Type type = getAccess(op)->type;
  uint64_t size = layout.getStoreSize(type);
  if (!isArithmeticWidth(8 * size))
    return emitError(op->getLoc())
           << "atomic access to " << type
           << ": SPIR-V's atomics are at most 64 bits wide";
  if (uint64_t stated = getAccess(op)->alignment; stated != 0 && stated < size)
    return emitError(op->getLoc())
           << "atomic access to " << type << " with alignment " << stated
           << ": it must be aligned to its size";

  WordAccess access(emit, op, type, size);
  if (auto load = dyn_cast<LLVM::LoadOp>(op))
    return access.load(load.getOrdering());
  if (auto modify = dyn_cast<LLVM::AtomicRMWOp>(op))
    return access.modify(modify.getBinOp(), modify.getVal(),
                         modify.getOrdering());
  if (auto exchange = dyn_cast<LLVM::AtomicCmpXchgOp>(op))
    return access.compareExchange(exchange);
  auto store = cast<LLVM::StoreOp>(op);
  access.store(store.getValue(), store.getOrdering());
  return Rewrite::erase();
}

namespace {
struct ExpandAtomics
    : RewritingPass<impl::ExpandAtomicsPassBase<ExpandAtomics>> {
  Outcome rewrite(ModuleOp module) override {
    std::optional<LLVMLayout> layout;
    return expandOps(module, isIllegalAtomic,
                     [&](Emitter &emit, Operation *op) {
                       return expandAtomic(
                           emit, op, layout ? *layout : layout.emplace(module));
                     });
  }
};
} // namespace

} // namespace mlir::spv::legalize
