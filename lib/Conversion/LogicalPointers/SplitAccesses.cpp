//===- SplitAccesses.cpp - Takes copies and accesses to aggregates apart --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../LegalizeLLVM/Rewriting.h"
#include "Members.h"
#include "SpvDialect/Conversion/LogicalPointers/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_SPLITACCESSESPASS
#include "SpvDialect/Conversion/LogicalPointers/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::pointers {

using legalize::Rewrite;

/// Up to this many words are copied without a loop.
constexpr uint64_t kMaxUnrolled = 32;
/// The most scalars and vectors in one loaded or stored value.
constexpr uint64_t kMaxMembers = 65536;

static Rewrite splitCopy(Emitter &emit, LLVM::MemcpyOp copy,
                         LLVMLayout &layout) {
  std::optional<APInt> known = legalize::getConstant(copy.getLen());
  if (!known || known->getActiveBits() > 32)
    return emitError(copy.getLoc(), "this copy needs a constant length below "
                                    "4 GiB; run --legalize-llvm first");
  Address to = getAddress(copy, layout), from = getAddress(copy, layout, 1);
  uint64_t length = known->getZExtValue(), done = 0;
  uint64_t size = std::min({to.alignment, from.alignment, uint64_t(4)});
  OpBuilder &builder = emit.getBuilder();
  if (uint64_t count = length / size; count > kMaxUnrolled) {
    Type word = builder.getIntegerType(8 * size);
    emit.forEachIndex(
        emit.constant(builder.getI32Type(), static_cast<int64_t>(count)),
        [&](Value index) {
          auto at = [&](const Address &start) -> Address {
            return {emit.elementAddress(start.base, word, index), size,
                    start.isVolatile};
          };
          Value value = at(from).load(emit, word, 0);
          at(to).store(emit, value, 0);
        });
    done = count * size;
  }
  for (; done < length; done += size) {
    size = std::min(size, llvm::bit_floor(length - done));
    to.store(emit, from.load(emit, builder.getIntegerType(8 * size), done),
             done);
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

namespace {
struct SplitAccesses
    : legalize::Legalization<impl::SplitAccessesPassBase<SplitAccesses>> {
  legalize::Outcome legalize(ModuleOp module) override {
    LLVMLayout layout(module);
    auto isCompound = [](Operation *op) {
      Type type = getMovedType(op);
      return type ? legalize::isAggregate(type) : isa<LLVM::MemcpyOp>(op);
    };
    return legalize::expandOps(
        module, isCompound, [&](Emitter &emit, Operation *op) -> Rewrite {
          if (auto copy = dyn_cast<LLVM::MemcpyOp>(op))
            return splitCopy(emit, copy, layout);
          if (countMembers(getMovedType(op), kMaxMembers) > kMaxMembers)
            return emitError(op->getLoc(), "this moves a value of over ")
                   << kMaxMembers << " members; use memcpy or memset";
          Value loaded = accessByMembers(emit, op, layout);
          return loaded ? Rewrite(loaded) : Rewrite::erase();
        });
  }
};
} // namespace

} // namespace mlir::spv::pointers
