//===- NarrowIndices.cpp - Computes in 32 bits what only needs those ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The low bits of a sum or a product depend only on those of its operands. So
// whatever ends up only in truncations is computed in 32 bits, loop-carried
// values too. Offsets into variables are such truncations.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/Simplify.h"
#include "SpvDialect/Transforms/Common/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_NARROWINDICESPASS
#include "SpvDialect/Transforms/Common/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv {

static bool isWide(Value value) { return value.getType().isInteger(64); }

/// Whether `value` is the extension of 32 bits or fewer.
static bool isExtended(Value value, bool isSigned) {
  Operation *op = value.getDefiningOp();
  if (std::optional<APInt> known = getConstant(value))
    return isSigned ? known->isSignedIntN(32) : known->isIntN(32);
  return (isSigned ? isa_and_present<LLVM::SExtOp>(op)
                   : isa_and_present<LLVM::ZExtOp>(op)) &&
         getWidth(op->getOperand(0)) <= 32;
}

/// The count of a shift, or 64 if it is unknown.
static int64_t getCount(Operation *shift) {
  std::optional<APInt> count = getConstant(shift->getOperand(1));
  return count ? static_cast<int64_t>(count->getLimitedValue(64)) : 64;
}

/// Whether the low bits of the last two operands decide those of the result.
static bool isModular(Operation *op) {
  return isa<LLVM::AddOp, LLVM::AndOp, LLVM::MulOp, LLVM::OrOp, LLVM::SelectOp,
             LLVM::SubOp, LLVM::XOrOp>(op) ||
         (isa<LLVM::ShlOp>(op) && getCount(op) < 32);
}

namespace {
class Narrower {
public:
  void run(LLVM::LLVMFuncOp function);

private:
  Value getWord(Value value);
  Value getHighWord(Emitter &emit, Value value);
  Value restate(Operation *op);
  void visit(Operation *op);
  void dropWideCandidates();

  /// The values that may become words, with the operands that decide them.
  Incoming candidates;
  DenseMap<Value, Value> words;
  SmallVector<LLVM::TruncOp> truncations;
};
} // namespace

/// The low 32 bits of `value`, made once, beside its definition.
Value Narrower::getWord(Value value) {
  if (!isWide(value))
    return value;
  Value &word = words[value];
  if (word)
    return word;
  Operation *op = value.getDefiningOp();
  Emitter emit(op ? op->getNextNode() : &value.getParentBlock()->front());
  if (isa_and_present<LLVM::SExtOp, LLVM::ZExtOp>(op))
    return word = emit.resize(op->getOperand(0), 32, isa<LLVM::SExtOp>(op));
  return word = emit.resize(value, 32);
}

/// The high 32 bits of `value` if its low ones are plainly zero, as they are in
/// `x << 32` and in `x * (a << 32) + (b << 32)`; else null.
Value Narrower::getHighWord(Emitter &emit, Value value) {
  auto getHighConstant = [](Operation *op) -> std::optional<APInt> {
    std::optional<APInt> known = getConstant(op->getOperand(1));
    if (!known || known->countr_zero() < 32)
      return std::nullopt;
    return known->extractBits(32, 32);
  };
  std::optional<APInt> addend = APInt::getZero(32);
  if (auto sum = value.getDefiningOp<LLVM::AddOp>()) {
    addend = getHighConstant(sum);
    value = sum.getLhs();
  }
  std::optional<APInt> factor;
  if (auto product = value.getDefiningOp<LLVM::MulOp>())
    factor = getHighConstant(product);
  if (auto shift = value.getDefiningOp<LLVM::ShlOp>();
      shift && getCount(shift) >= 32 && getCount(shift) < 64)
    factor = APInt::getOneBitSet(32, getCount(shift) - 32);
  if (!addend || !factor)
    return nullptr;
  Value word = getWord(value.getDefiningOp()->getOperand(0));
  return emit.add(emit.mul(word, *factor), *addend);
}

/// The same result from an op on words, if the operands allow one; else null.
Value Narrower::restate(Operation *op) {
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  auto areExtended = [&](bool isSigned) {
    return isExtended(lhs, isSigned) && isExtended(rhs, isSigned);
  };
  Emitter emit(op);
  if (auto compare = dyn_cast<LLVM::ICmpOp>(op)) {
    // A sign extension keeps both orders, and a zero extension is never
    // negative.
    Predicate predicate = compare.getPredicate();
    if (!areExtended(true)) {
      if (!areExtended(false))
        return nullptr;
      predicate = withSign(predicate, /*isSigned=*/false);
    }
    Value left = getWord(lhs);
    return emit.compare(predicate, left, getWord(rhs));
  }

  // LLVM's way to extend the sign of the low word, and to scale it.
  if (isa<LLVM::AShrOp>(op) && getCount(op) <= 32)
    if (Value high = getHighWord(emit, lhs))
      return emit.shl(emit.resize(high, 64, /*isSigned=*/true),
                      32 - getCount(op));

  StringRef name;
  if (isa<LLVM::AndOp>(op) && isExtended(rhs, false))
    name = "and";
  else if (isa<LLVM::UDivOp, LLVM::SDivOp>(op) && areExtended(false))
    name = "udiv";
  else if (isa<LLVM::URemOp, LLVM::SRemOp>(op) && areExtended(false))
    name = "urem";
  else if (isa<LLVM::LShrOp, LLVM::AShrOp>(op) && areExtended(false) &&
           getCount(op) < 32)
    name = "lshr";
  else
    return nullptr;
  Value left = getWord(lhs), right = getWord(rhs);
  return emit.resize(
      name == "and" ? emit.bitAnd(left, right)
                    : emit.createNamed(name, left.getType(), {left, right}),
      64);
}

void Narrower::visit(Operation *op) {
  if (auto cut = dyn_cast<LLVM::TruncOp>(op); cut && isWide(cut.getArg()))
    truncations.push_back(cut);
  if (op->getNumResults() == 1 && isWide(op->getResult(0)) && isModular(op))
    llvm::append_range(
        candidates[op->getResult(0)],
        llvm::make_pointer_range(op->getOpOperands().take_back(2)));
}

/// Leaves the candidates whose high bits nothing reads.
void Narrower::dropWideCandidates() {
  DenseSet<OpOperand *> modularUses;
  for (auto &inputs : llvm::make_second_range(candidates))
    modularUses.insert_range(inputs);
  SetVector<Value> wide;
  for (Value value : llvm::make_first_range(candidates))
    for (OpOperand &use : value.getUses())
      if (auto cut = dyn_cast<LLVM::TruncOp>(use.getOwner());
          cut ? getWidth(cut.getType()) > 32 : !modularUses.contains(&use))
        wide.insert(value);
  for (size_t next = 0; next < wide.size(); ++next)
    if (auto *found = candidates.find(wide[next]); found != candidates.end())
      for (OpOperand *input : found->second)
        wide.insert(input->get());
  candidates.remove_if([&](auto &entry) { return wide.contains(entry.first); });
}

void Narrower::run(LLVM::LLVMFuncOp function) {
  SmallVector<Block *> blocks = getLiveBlocks(function);
  bool hasChanged = false;
  for (Block *block : blocks)
    for (Operation &op : *block)
      if (op.getNumOperands() == 2 && op.getNumResults() == 1 &&
          isWide(op.getOperand(0)) && isWide(op.getOperand(1)))
        if (Value same = restate(&op)) {
          op.getResult(0).replaceAllUsesWith(same);
          hasChanged = true;
        }
  // What was restated must not count as a user.
  if (hasChanged)
    simplifyValues(blocks);
  words.clear();

  candidates =
      getIncoming(blocks, [](Type type) { return type.isInteger(64); });

  for (Block *block : blocks)
    for (Operation &op : *block)
      visit(&op);
  if (truncations.empty())
    return;
  dropWideCandidates();
  for (Value value : llvm::make_first_range(candidates)) {
    value.setType(IntegerType::get(function.getContext(), 32));
    if (auto flagged =
            value.getDefiningOp<LLVM::IntegerOverflowFlagsInterface>())
      flagged.setOverflowFlags(LLVM::IntegerOverflowFlags::none);
  }
  for (auto &inputs : llvm::make_second_range(candidates))
    for (OpOperand *input : inputs)
      input->set(getWord(input->get()));
  // A word may itself be a truncation, so the replacements come last.
  for (LLVM::TruncOp cut : truncations) {
    if (getWidth(cut.getType()) > 32)
      continue;
    cut.setOverflowFlags(LLVM::IntegerOverflowFlags::none);
    cut.setOperand(getWord(cut.getArg()));
  }
  for (LLVM::TruncOp cut : truncations)
    if (cut.getArg().getType() == cut.getType())
      cut.replaceAllUsesWith(cut.getArg());
  simplifyValues(blocks);
}

namespace {
struct NarrowIndices : impl::NarrowIndicesPassBase<NarrowIndices> {
  LogicalResult run(ModuleOp module) override {
    forEachShare(module, [&](ArrayRef<LLVM::LLVMFuncOp> functions) {
      for (LLVM::LLVMFuncOp function : functions)
        Narrower().run(function);
    });
    return success();
  }
};
} // namespace

} // namespace mlir::spv
