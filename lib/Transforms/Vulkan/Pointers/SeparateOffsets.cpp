//===- SeparateOffsets.cpp - Takes constants out of scaled indices --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An array of vectors is indexed by a count of scalars, shifted down:
//
//   array[((row + 1) * 132 + column) >> 2]
//
// A driver cannot tell from that shift that neighbouring accesses are a fixed
// distance apart, and keeps a register for each. So this becomes
//
//   array[((row * 132 + column) >> 2) + 33]
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/Simplify.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_SEPARATEOFFSETSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::pointers {

/// How many sums and products to look through.
constexpr unsigned kMaxDepth = 12;

namespace {
/// A word as `variable + constant`, with wrap-around.
struct Sum {
  Value variable;
  uint32_t constant = 0;
};

class Separator {
public:
  explicit Separator(ModuleOp module) : layout(module) {}
  void run(LLVM::LLVMFuncOp function);

private:
  Sum split(Value value, unsigned depth = 0);
  Value rewriteIndex(LLVM::GEPOp gep, Value index);

  LLVMLayout layout;
  DenseMap<Value, Sum> sums;
};
} // namespace

/// The variable part is null for a constant.
Sum Separator::split(Value value, unsigned depth) {
  if (std::optional<APInt> known = getConstant(value))
    return {nullptr, static_cast<uint32_t>(known->getZExtValue())};
  Operation *op = value.getDefiningOp();
  if (depth == kMaxDepth ||
      !isa_and_present<LLVM::AddOp, LLVM::MulOp, LLVM::ShlOp>(op))
    return {value};
  if (auto found = sums.find(value); found != sums.end())
    return found->second;

  Sum lhs = split(op->getOperand(0), depth + 1), result = {value};
  Emitter emit(op);
  if (isa<LLVM::AddOp>(op)) {
    Sum rhs = split(op->getOperand(1), depth + 1);
    if (!lhs.variable)
      std::swap(lhs, rhs);
    if (lhs.constant || rhs.constant)
      result = {rhs.variable ? emit.add(lhs.variable, rhs.variable)
                             : lhs.variable,
                lhs.constant + rhs.constant};
  } else if (std::optional<APInt> known = getConstant(op->getOperand(1));
             known && lhs.variable && lhs.constant) {
    APInt factor = isa<LLVM::ShlOp>(op) ? APInt(32, 1).shl(*known) : *known;
    result = {emit.mul(lhs.variable, factor),
              lhs.constant * static_cast<uint32_t>(factor.getZExtValue())};
  }
  return sums[value] = result;
}

/// An index that selects the same element, or the same lane; or null.
Value Separator::rewriteIndex(LLVM::GEPOp gep, Value index) {
  Operation *op = index.getDefiningOp();
  auto array = dyn_cast<LLVM::LLVMArrayType>(gep.getElemType());
  if (!array || !index.getType().isInteger(32) ||
      !isa_and_present<LLVM::LShrOp, LLVM::AndOp>(op))
    return nullptr;
  std::optional<APInt> known = getConstant(op->getOperand(1));
  bool isShift = isa<LLVM::LShrOp>(op);
  if (!known || (isShift ? known->uge(31) : !known->isMask()))
    return nullptr;
  int64_t count = isShift ? known->getSExtValue() : known->countr_one();
  // The sum must be below 2^31, for its variable part to be read with a sign. A
  // variable has under 2 GiB, and a buffer under 4.
  uint64_t bytesPerStep = layout.getSize(array.getElementType()) >> count;
  if (isShift && bytesPerStep < (array.getNumElements() ? 1 : 2))
    return nullptr;

  Sum sum = split(op->getOperand(0));
  int64_t whole = int64_t(int32_t(sum.constant)) >> count;
  if (!sum.variable || whole <= 0)
    return nullptr;
  Emitter emit(gep);
  Value rest = emit.add(sum.variable, sum.constant - (whole << count));
  return isShift ? emit.add(emit.ashr(rest, count), whole)
                 : emit.bitAnd(rest, *known);
}

void Separator::run(LLVM::LLVMFuncOp function) {
  for (auto gep : function.getOps<LLVM::GEPOp>())
    for (OpOperand &index : gep.getDynamicIndicesMutable())
      if (Value same = rewriteIndex(gep, index.get()))
        index.set(same);
  if (!sums.empty())
    simplifyValues(getLiveBlocks(function));
  sums.shrink_and_clear();
}

namespace {
struct SeparateOffsets : impl::SeparateOffsetsPassBase<SeparateOffsets> {
  LogicalResult run(ModuleOp module) override {
    forEachShare(module, [&](ArrayRef<LLVM::LLVMFuncOp> functions) {
      Separator separator(module);
      for (LLVM::LLVMFuncOp function : functions)
        separator.run(function);
    });
    return success();
  }
};
} // namespace

} // namespace mlir::spv::pointers
