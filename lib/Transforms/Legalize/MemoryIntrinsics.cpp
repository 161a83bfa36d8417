//===- MemoryIntrinsics.cpp - memset, memcpy, memmove and ptrmask ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "SpvDialect/Kernel/IR/Legality.h"

namespace mlir::spv::legalize {

/// Words are at most this many bytes, a size that every device can access.
constexpr unsigned kMaxWordSize = 4;
/// Up to this many accesses need no loop.
constexpr uint64_t kMaxUnrolled = 16;

namespace {
/// A range of bytes, as the largest words that its alignment allows followed by
/// single bytes.
class ByteRange {
public:
  using Access = function_ref<void(IntegerType type, Value index)>;

  ByteRange(Emitter &emit, Value length, unsigned alignment)
      : emit(emit), wordSize(std::clamp(alignment, 1U, kMaxWordSize)) {
    // GEP reads its index as signed.
    length = emit.resize(length, getWidth(length) < 32 ? 32 : getWidth(length));
    words = emit.lshr(length, llvm::Log2_32(wordSize));
    tailBytes = emit.bitAnd(length, wordSize - 1);
    tailStart = emit.sub(length, tailBytes);
  }

  void visit(bool backwards, Access access) {
    if (backwards)
      visitRun(1, tailStart, tailBytes, backwards, access);
    visitRun(wordSize, emit.zero(words.getType()), words, backwards, access);
    if (!backwards)
      visitRun(1, tailStart, tailBytes, backwards, access);
  }

  /// Whether `visit` emits straight-line code.
  bool isUnrolled() const { return isShort(words); }

private:
  static bool isShort(Value count) {
    std::optional<APInt> known = getConstant(count);
    return known && known->ule(kMaxUnrolled);
  }

  void visitRun(unsigned size, Value start, Value count, bool backwards,
                Access access) {
    auto visitOne = [&](Value step) {
      if (backwards)
        step = emit.sub(emit.sub(count, 1), step);
      access(emit.getIntegerType(8 * size), emit.add(start, step));
    };
    if (!isShort(count))
      return emit.forEachIndex(count, visitOne);
    for (int64_t step = 0; getConstant(count)->ugt(step); ++step)
      visitOne(emit.constant(count.getType(), step));
  }

  Emitter &emit;
  unsigned wordSize;
  Value words, tailStart, tailBytes;
};

/// The arguments that all three intrinsics share.
struct Transfer {
  Transfer(Emitter &emit, const Intrinsic &call)
      : emit(emit), call(call),
        isVolatile(call.getImmediate(3, "isVolatile") != 0) {
    auto inlineLength = call.op->getAttrOfType<IntegerAttr>("len");
    length = inlineLength ? emit.constant(inlineLength.getType(),
                                          inlineLength.getValue())
                          : call[2];
  }

  Value load(IntegerType type, Value index) const {
    return emit.create<LLVM::LoadOp>(type,
                                     emit.elementAddress(call[1], type, index),
                                     type.getWidth() / 8, isVolatile);
  }

  void store(Value value, Value index) const {
    emit.create<LLVM::StoreOp>(
        value, emit.elementAddress(call[0], value.getType(), index),
        getWidth(value) / 8, isVolatile);
  }

  Emitter &emit;
  const Intrinsic &call;
  bool isVolatile;
  Value length;
};
} // namespace

static Rewrite expandMemset(Emitter &emit, const Intrinsic &call) {
  Transfer transfer(emit, call);
  ByteRange range(emit, transfer.length, call.getAlignment(0));
  range.visit(/*backwards=*/false, [&](IntegerType type, Value index) {
    APInt ones = APInt::getSplat(type.getWidth(), APInt(8, 1));
    transfer.store(emit.mul(emit.resize(call[1], type.getWidth()), ones),
                   index);
  });
  return Rewrite::erase();
}

static Rewrite expandMemsetPattern(Emitter &emit, const Intrinsic &call) {
  emit.forEachIndex(emit.resize(call[2], kLimbWidth), [&](Value index) {
    emit.create<LLVM::StoreOp>(
        call[1], emit.elementAddress(call[0], call[1].getType(), index),
        /*alignment=*/1, call.getImmediate(3) != 0);
  });
  return Rewrite::erase();
}

static bool isNativeCopy(const Intrinsic &call) {
  auto copy = dyn_cast<LLVM::MemcpyOp>(call.op);
  if (!copy)
    return false;
  std::optional<APInt> length = getConstant(copy.getLen());
  return length && !length->isZero() && isArithmeticWidth(getWidth(call[2]));
}

/// Whether a move must run backwards, because its target lies above its source.
static Value needsBackwardCopy(Emitter &emit, Value target, Value source) {
  if (getSpace(target) == getSpace(source))
    return emit.ugt(target, source);
  // The generic space overlaps all others but the constant one.
  if (getSpace(source) == kGenericSpace)
    return emit.ugt(
        emit.create<LLVM::AddrSpaceCastOp>(source.getType(), target), source);
  if (getSpace(target) == kGenericSpace && getSpace(source) != kConstantSpace)
    return emit.ugt(
        target, emit.createNamed("addrspacecast", target.getType(), source));
  return emit.zero(emit.getI1Type());
}

static Rewrite expandCopy(Emitter &emit, const Intrinsic &call) {
  Transfer transfer(emit, call);
  ByteRange range(emit, transfer.length,
                  std::min(call.getAlignment(0), call.getAlignment(1)));
  auto copy = [&](bool backwards) {
    range.visit(backwards, [&](IntegerType type, Value index) {
      transfer.store(transfer.load(type, index), index);
    });
  };

  if (call.name != "memmove") {
    copy(/*backwards=*/false);
  } else if (range.isUnrolled()) {
    // With every load before the first store, an overlap does no harm.
    SmallVector<std::pair<Value, Value>> loaded;
    range.visit(/*backwards=*/false, [&](IntegerType type, Value index) {
      loaded.emplace_back(transfer.load(type, index), index);
    });
    for (auto [value, index] : loaded)
      transfer.store(value, index);
  } else {
    Value backwards = needsBackwardCopy(emit, call[0], call[1]);
    emit.ifThen(backwards, [&] { copy(/*backwards=*/true); });
    emit.ifThen(emit.bitNot(backwards), [&] { copy(/*backwards=*/false); });
  }
  return Rewrite::erase();
}

/// Steps from the old address to the new one, which keeps its provenance.
static Rewrite expandPointerMask(Emitter &emit, const Intrinsic &call) {
  Value address = emit.create<LLVM::PtrToIntOp>(call[1].getType(), call[0]);
  Value step = emit.sub(emit.bitAnd(address, call[1]), address);
  return emit.elementAddress(call[0], emit.getI8Type(), step);
}

ArrayRef<Expansion> getMemoryExpansions() {
  static constexpr Expansion kTable[] = {
      {"memset memset.inline", expandMemset},
      {"experimental.memset.pattern", expandMemsetPattern},
      {"memcpy memcpy.inline memmove", expandCopy, isNativeCopy},
      {"ptrmask", expandPointerMask},
  };
  return kTable;
}

} // namespace mlir::spv::legalize
