//===- Memory.cpp - Loads, stores, atomics and copies ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Cache operators, eviction priorities and prefetches are hints by PTX's own
// definition, so the rows accept them and the lowerings leave them out.
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"

namespace mlir::spv::ptx {

using LLVM::AtomicBinOp;
using LLVM::AtomicOrdering;

static AtomicOrdering getOrdering(const Call &call, AtomicOrdering otherwise) {
  return call.has("relaxed")   ? AtomicOrdering::monotonic
         : call.has("acquire") ? AtomicOrdering::acquire
         : call.has("release") ? AtomicOrdering::release
         : call.has("acq_rel") ? AtomicOrdering::acq_rel
         : call.has("sc")      ? AtomicOrdering::seq_cst
                               : otherwise;
}

/// By NVPTX's names, in which the whole system has none.
static StringRef getScope(const Call &call) {
  if (call.has("cta"))
    return kBlockScope;
  return call.has("sys") ? "" : "device";
}

static unsigned getSize(Type type) {
  return getWidth(type) * getLaneCount(type) / 8;
}

//===----------------------------------------------------------------------===//
// Loads and stores
//===----------------------------------------------------------------------===//

namespace {
/// An `ld` or an `st`. A plain one is one access. An atomic one is too if it
/// has at most 64 bits, which CUB relies on, though PTX promises that only for
/// each element.
struct Access {
  Access(Emitter &emit, const Call &call)
      : ordering(getOrdering(call, AtomicOrdering::not_atomic)),
        isVolatile(call.has("volatile") || call.has("cv") || call.has("mmio")) {
    const Slot &slot = *llvm::find_if(
        call.slots, [](const Slot &each) { return each.letter == 'V'; });
    type = partType = getVectorOrScalar(getType(emit, slot.type), slot.count);
    if (ordering == AtomicOrdering::not_atomic)
      return;
    scope = getScope(call);
    partCount = llvm::divideCeil(getSize(type), 8U);
    partType = emit.getIntegerType(8 * getSize(type) / partCount);
  }

  Value getAddress(Emitter &emit, Value start, unsigned part) const {
    return emit.elementAddress(start, partType, emit.word(part));
  }

  AtomicOrdering ordering;
  bool isVolatile;
  StringRef scope;
  Type type, partType;
  unsigned partCount = 1;
};
} // namespace

static Results lowerLoad(Emitter &emit, const Call &call) {
  Access access(emit, call);
  SmallVector<Value> parts;
  for (unsigned part : llvm::seq(access.partCount))
    parts.push_back(emit.create<LLVM::LoadOp>(
        access.partType, access.getAddress(emit, call[0], part),
        getSize(access.partType), access.isVolatile, /*isNonTemporal=*/false,
        /*isInvariant=*/false, /*isInvariantGroup=*/false, access.ordering,
        access.scope));
  Value whole = access.partCount == 1 ? parts[0] : emit.joinLanes(parts);
  return emit.lanes(emit.bitcast(whole, access.type));
}

static Results lowerStore(Emitter &emit, const Call &call) {
  Access access(emit, call);
  Value value = emit.joinLanes(
      ArrayRef(call.arguments).slice(1, getLaneCount(access.type)));
  SmallVector<Value> parts = {emit.bitcast(
      value, getVectorOrScalar(access.partType, access.partCount))};
  if (access.partCount != 1)
    parts = emit.lanes(parts[0]);
  for (auto [index, part] : llvm::enumerate(parts))
    emit.create<LLVM::StoreOp>(
        part, access.getAddress(emit, call[0], index), getSize(access.partType),
        access.isVolatile, /*isNonTemporal=*/false, /*isInvariantGroup=*/false,
        access.ordering, access.scope);
  return {};
}

//===----------------------------------------------------------------------===//
// Atomics and fences
//===----------------------------------------------------------------------===//

/// A vector of registers is atomic only element by element.
static Results lowerAtomic(Emitter &emit, const Call &call) {
  using Op = AtomicBinOp;
  static constexpr struct {
    StringLiteral name;
    Op onUnsigned, onSigned = onUnsigned, onFloats = onUnsigned;
  } kOperations[] = {{"add", Op::add, Op::add, Op::fadd},
                     {"min", Op::umin, Op::min, Op::fmin},
                     {"max", Op::umax, Op::max, Op::fmax},
                     {"and", Op::_and},
                     {"or", Op::_or},
                     {"xor", Op::_xor},
                     {"exch", Op::xchg},
                     {"inc", Op::uinc_wrap},
                     {"dec", Op::udec_wrap}};
  const auto &row = *llvm::find_if(
      kOperations, [&](const auto &each) { return call.has(each.name); });
  Op operation = !call.types[0].isInteger() ? row.onFloats
                 : call.isSigned()          ? row.onSigned
                                            : row.onUnsigned;
  ArrayRef<Value> values = ArrayRef(call.arguments)
                               .drop_front()
                               .drop_back(call.has("L2::cache_hint"));
  SmallVector<Value> old;
  for (auto [index, value] : llvm::enumerate(values))
    old.push_back(emit.create<LLVM::AtomicRMWOp>(
        operation,
        emit.elementAddress(call[0], value.getType(), emit.word(index)), value,
        getOrdering(call, AtomicOrdering::monotonic), getScope(call),
        getSize(value.getType())));
  return old;
}

static Results lowerCompareExchange(Emitter &emit, const Call &call) {
  bool acquires = call.has("acquire") || call.has("acq_rel");
  Value both = emit.create<LLVM::AtomicCmpXchgOp>(
      call[0], call[1], call[2], getOrdering(call, AtomicOrdering::monotonic),
      acquires ? AtomicOrdering::acquire : AtomicOrdering::monotonic,
      getScope(call), getSize(call[1].getType()));
  return emit.member(both, 0);
}

static Results lowerFence(Emitter &emit, const Call &call) {
  emit.create<LLVM::FenceOp>(getOrdering(call, call.form->name == "membar"
                                                   ? AtomicOrdering::seq_cst
                                                   : AtomicOrdering::acq_rel),
                             getScope(call));
  return {};
}

//===----------------------------------------------------------------------===//
// Copies
//===----------------------------------------------------------------------===//

/// Whether `count` is plainly either 0 or `size`, as in Triton's masked copies.
static bool isAllOrNothing(Value count, uint64_t size) {
  auto isEither = [&](Value value) {
    std::optional<APInt> known = getConstant(value);
    return known && (known->isZero() || *known == size);
  };
  auto select = count.getDefiningOp<LLVM::SelectOp>();
  return select ? isEither(select.getTrueValue()) &&
                      isEither(select.getFalseValue())
                : isEither(count);
}

/// The words of `type` that start with `count` bytes of `source` and end in
/// zeros. The bytes after those may lie outside the buffer.
static Value loadBytes(Emitter &emit, Type type, Value source, Value count) {
  SmallVector<Value> state(getLaneCount(type) + 1, emit.word(0));
  state = emit.repeatUntil(state, [&](MutableArrayRef<Value> values) {
    Value &index = values.back();
    Value byte = emit.create<LLVM::LoadOp>(
        emit.getI8Type(), emit.elementAddress(source, emit.getI8Type(), index));
    byte = emit.shl(emit.resize(byte, 32), emit.shl(emit.bitAnd(index, 3), 3));
    for (auto [position, word] : llvm::enumerate(values.drop_back()))
      word = emit.select(emit.eq(emit.lshr(index, 2), position),
                         emit.bitOr(word, byte), word);
    index = emit.add(index, 1);
    return emit.eq(index, count);
  });
  return emit.joinLanes(ArrayRef(state).drop_back());
}

/// The copy is done at once, so there is never one to wait for.
static Results lowerAsyncCopy(Emitter &emit, const Call &call) {
  uint64_t size = getConstant(call[2])->getZExtValue();
  if (size != 16 && (call.has("cg") || (size != 4 && size != 8)))
    return call.refuse() << "it copies " << (call.has("cg") ? "" : "4, 8 or ")
                         << "16 bytes, and not " << size;
  Value count = call[3] ? call[3] : call[2];
  if (getWidth(count) == 1)
    count = emit.select(count, 0, call[2]);

  Type type = getVectorOrScalar(emit.getI32Type(), size / 4);
  Value isPartial = isAllOrNothing(count, size)
                        ? emit.zero(emit.getI1Type())
                        : emit.ult(emit.sub(count, 1), size - 1);
  Value data = emit.ifThen(isPartial, emit.zero(type), [&] {
    return SmallVector<Value>{loadBytes(emit, type, call[1], count)};
  })[0];
  data = emit.ifThen(emit.eq(count, size), data, [&] {
    return SmallVector<Value>{emit.create<LLVM::LoadOp>(type, call[1], size)};
  })[0];
  emit.create<LLVM::StoreOp>(data, call[0], size);
  return {};
}

//===----------------------------------------------------------------------===//
// Addresses
//===----------------------------------------------------------------------===//

static Results lowerConvertAddress(Emitter &emit, const Call &call) {
  // A generic operand may be a pointer that still names its space.
  return reinterpret(
      emit, call[0],
      LLVM::LLVMPointerType::get(emit.getContext(),
                                 call.has("to") ? call.getSpace() : kGeneric));
}

static Results lowerIsInSpace(Emitter &emit, const Call &call) {
  Type generic = LLVM::LLVMPointerType::get(emit.getContext(), kGeneric);
  return callFrontEnd(emit, "isspacep." + call.modifiers[0].split("::").first,
                      emit.getI1Type(), reinterpret(emit, call[0], generic));
}

static Results lowerCachePolicy(Emitter &emit, const Call &) {
  return emit.zero(emit.getI64Type());
}

ArrayRef<Form> getMemoryForms() {
  static constexpr Form kForms[] = {
      {"ld",
       "weak|volatile? Space? nc? ca|cg|cs|lu|cv? EvictL1? EvictL2? "
       "L2::cache_hint? Prefetch? Vector?",
       "Stored|b128", "V=a", lowerLoad},
      {"ld",
       "relaxed|acquire Scope mmio? Visible? EvictL1? EvictL2? L2::cache_hint? "
       "Prefetch? Vector?",
       "Stored", "V=a", lowerLoad},
      {"ldu", "global? Vector?", "Stored|b128", "V=a", lowerLoad},
      {"st",
       "weak|volatile? Visible|local? wb|cg|cs|wt? EvictL1? EvictL2? "
       "L2::cache_hint? Vector?",
       "Stored|b128", "=aV", lowerStore},
      {"st",
       "relaxed|release Scope mmio? Visible? EvictL1? EvictL2? L2::cache_hint? "
       "Vector?",
       "Stored", "=aV", lowerStore},

      {"atom", "Semantics? Scope? Visible? cas", "Bits", "0=a00",
       lowerCompareExchange},
      {"atom", "Semantics? Scope? Visible? Logic|exch L2::cache_hint?",
       "b32|b64", "0=a0", lowerAtomic},
      {"atom", "Semantics? Scope? Visible? add|min|max|inc|dec L2::cache_hint?",
       "Word|Long", "0=a0", lowerAtomic},
      {"atom", "Semantics? Scope? Visible? add L2::cache_hint? Vector?",
       "f32|f64", "V=aV", lowerAtomic},
      {"atom",
       "Semantics? Scope? Visible? add|min|max noftz L2::cache_hint? Vector?",
       "Half|BFloat", "V=aV", lowerAtomic},
      {"red", "relaxed|release? Scope? Visible? Logic L2::cache_hint?",
       "b32|b64", "=a0", lowerAtomic},
      {"red",
       "relaxed|release? Scope? Visible? add|min|max|inc|dec L2::cache_hint?",
       "Word|Long", "=a0", lowerAtomic},
      {"red", "relaxed|release? Scope? Visible? add L2::cache_hint? Vector?",
       "f32|f64", "=aV", lowerAtomic},
      {"red",
       "relaxed|release? Scope? Visible? add|min|max noftz L2::cache_hint? "
       "Vector?",
       "Half|BFloat", "=aV", lowerAtomic},
      {"fence", "sc|acq_rel|acquire|release? Scope", "", "=", lowerFence},
      {"membar", "cta|gl|sys", "", "=", lowerFence},

      {"cp.async", "ca|cg Shared global L2::cache_hint? Prefetch?", "",
       "=sgn?z", lowerAsyncCopy},
      {"cp.async.commit_group", "", "", "=", lowerToNothing},
      {"cp.async.wait_group", "", "", "=n", lowerToNothing},
      {"cp.async.wait_all", "", "", "=", lowerToNothing},

      {"cvta", "to? Space", "u64", "0=P", lowerConvertAddress},
      {"isspacep", "Space", "", "p=P", lowerIsInSpace},
      {"prefetch", "global|local? L1|L2|EvictL2", "", "=a", lowerToNothing},
      {"prefetchu", "L1", "", "=a", lowerToNothing},
      {"applypriority", "global? EvictL2", "", "=an", lowerToNothing},
      {"discard", "global? L2", "", "=an", lowerToNothing},
      {"createpolicy", "fractional EvictL2 EvictL2?", "b64", "0=?f",
       lowerCachePolicy},
      {"createpolicy", "range global? EvictL2 EvictL2?", "b64", "0=aww",
       lowerCachePolicy},
      {"createpolicy", "cvt L2", "b64", "0=0", lowerCachePolicy},
  };
  return kForms;
}

} // namespace mlir::spv::ptx
