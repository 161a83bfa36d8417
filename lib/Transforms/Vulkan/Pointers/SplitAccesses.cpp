//===- SplitAccesses.cpp - Takes copies and accesses to aggregates apart --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Members.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Kernel/Rewrite/Simplify.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_SPLITACCESSESPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::pointers {

/// Up to this many pieces are copied without a loop.
constexpr uint64_t kMaxUnrolled = 32;
/// The most scalars and vectors in one loaded or stored value.
constexpr uint64_t kMaxMembers = 65536;

static Rewrite splitCopy(Emitter &emit, LLVM::MemcpyOp copy, LLVMLayout &layout,
                         bool widen) {
  std::optional<APInt> known = getConstant(copy.getLen());
  if (known->getActiveBits() > 32)
    return emitError(copy.getLoc(),
                     "on Vulkan a copy must be shorter than 4 GiB");
  Address to = getAddress(copy, layout), from = getAddress(copy, layout, 1);
  uint64_t length = known->getZExtValue(), done = 0;
  widen &= to.suitsWideAccess() && from.suitsWideAccess();
  uint64_t size =
      std::min({to.alignment, from.alignment, widen ? kMaxAccessSize : 4});
  auto getPiece = [&]() -> Type {
    if (size <= 4)
      return emit.getIntegerType(8 * size);
    return VectorType::get(static_cast<int64_t>(size / 4), emit.getI32Type());
  };
  if (uint64_t count = length / size; count > kMaxUnrolled) {
    Type piece = getPiece();
    emit.forEachIndex(emit.word(static_cast<int64_t>(count)), [&](Value index) {
      auto at = [&](const Address &start) -> Address {
        return {emit.elementAddress(start.base, piece, index), size,
                start.isVolatile};
      };
      Value value = at(from).load(emit, piece, 0);
      at(to).store(emit, value, 0);
    });
    done = count * size;
  }
  for (; done < length; done += size) {
    size = std::min(size, llvm::bit_floor(length - done));
    to.store(emit, from.load(emit, getPiece(), done), done);
  }
  return Rewrite::erase();
}

/// Saturates, so that it is quick on a type that is far too large.
static uint64_t countMembers(Type type, uint64_t limit) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return llvm::SaturatingMultiply<uint64_t>(
        array.getNumElements(), countMembers(array.getElementType(), limit));
  uint64_t count = 1;
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    for (Type member : record.getBody())
      if (count <= limit)
        count = llvm::SaturatingAdd(count, countMembers(member, limit - count));
  return count;
}

/// Whether `type` is an array of 8- or 16-bit numbers that fills whole words.
static bool isPackable(Type type) {
  auto array = dyn_cast<LLVM::LLVMArrayType>(type);
  if (!array || !array.getElementType().isIntOrFloat())
    return false;
  uint64_t width = array.getElementType().getIntOrFloatBitWidth();
  uint64_t bits = width * array.getNumElements();
  return (width == 8 || width == 16) && bits % 32 == 0 && bits > 0 &&
         bits <= 32 * kMaxUnrolled;
}

static bool isUnpacked(OpOperand *array) {
  auto last = array->get().getDefiningOp<LLVM::InsertValueOp>();
  auto lane =
      last ? last.getValue().getDefiningOp<LLVM::ExtractElementOp>() : nullptr;
  auto word =
      lane ? lane.getVector().getDefiningOp<LLVM::BitcastOp>() : nullptr;
  return word && word.getArg().getType().isInteger(32);
}

/// What is loaded as words and only passed on stays in words across branches,
/// as in a loop that fetches its next tile.
static void packPhis(LLVM::LLVMFuncOp function) {
  SmallVector<Block *> blocks = getLiveBlocks(function);
  Incoming phis = getIncoming(blocks, isPackable);
  if (phis.empty())
    return;
  simplifyValues(blocks);
  for (auto &[phi, inputs] : phis) {
    auto isComputed = [](OpOperand *input) {
      return input->get().getDefiningOp<LLVM::InsertValueOp>() &&
             !isUnpacked(input);
    };
    if (llvm::none_of(inputs, isUnpacked) || llvm::any_of(inputs, isComputed))
      continue;
    auto type = cast<LLVM::LLVMArrayType>(phi.getType());
    Type lane = type.getElementType();
    Type packed = LLVM::LLVMArrayType::get(
        IntegerType::get(type.getContext(), 32),
        type.getNumElements() * lane.getIntOrFloatBitWidth() / 32);
    SmallVector<OpOperand *> uses(llvm::make_pointer_range(phi.getUses()));
    phi.setType(packed);
    Emitter start(&phi.getParentBlock()->front());
    Value whole =
        start.compose(type, unpackWords(start, start.members(phi), lane));
    for (OpOperand *use : uses)
      use->set(whole);
    for (OpOperand *input : inputs) {
      Emitter end(input->getOwner());
      input->set(
          end.compose(packed, packWords(end, end.members(input->get()))));
    }
  }
}

namespace {
struct SplitAccesses
    : RewritingPass<impl::SplitAccessesPassBase<SplitAccesses>> {
  using RewritingPass::RewritingPass;

  Outcome rewrite(ModuleOp module) override {
    LLVMLayout layout(module);
    auto isCompound = [](Operation *op) {
      Type type = getMovedType(op);
      return type ? isAggregate(type) : isa<LLVM::MemcpyOp>(op);
    };
    Outcome outcome = expandOps(
        module, isCompound, [&](Emitter &emit, Operation *op) -> Rewrite {
          if (auto copy = dyn_cast<LLVM::MemcpyOp>(op))
            return splitCopy(emit, copy, layout, widen);
          if (countMembers(getMovedType(op), kMaxMembers) > kMaxMembers)
            return emitError(op->getLoc(), "this moves a value of over ")
                   << kMaxMembers << " members; use memcpy or memset";
          Value loaded = accessByMembers(emit, op, layout, widen);
          return loaded ? Rewrite(loaded) : Rewrite::erase();
        });
    if (widen && outcome == Outcome::Changed)
      for (auto function : module.getOps<LLVM::LLVMFuncOp>())
        if (!function.isExternal())
          packPhis(function);
    return outcome;
  }
};
} // namespace

} // namespace mlir::spv::pointers
