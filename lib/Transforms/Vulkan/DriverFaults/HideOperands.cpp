//===- HideOperands.cpp - Hides single operands from drivers --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// NVIDIA's driver mishandles these operands:
//
//   A constant -0.0 in a phi or a select       It may become +0.0.
//   A boolean that a loop passes back, but     The driver crashes.
//   that the loop's body did not compute
//
// Mesa 22 takes a choice between -1 and +0, or between 1 and -0, for a
// converted boolean, whose zero has the other sign.
//
// This pass also hides the operands by which the driver would recognize the
// idioms of Idioms.cpp.
//
//===----------------------------------------------------------------------===//

#include "ExtractBits.h"
#include "Idioms.h"

#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/Matchers.h"

#include <mutex>

namespace mlir::spv {
#define GEN_PASS_DEF_HIDEOPERANDSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

static bool isFloat(Value value) {
  return isa<FloatType>(getLaneType(value.getType()));
}

static bool isNegativeZero(Value value) {
  return getLaneType(value.getType()).isF32() &&
         matchPattern(value, m_NegZeroFloat());
}

/// Whether `value` is the float constant `number`, or has such a lane.
static bool hasLane(Value value, double number) {
  auto matches = [&](const APFloat &lane) {
    return lane.isExactlyValue(number);
  };
  if (DenseFPElementsAttr lanes; matchPattern(value, m_Constant(&lanes)))
    return llvm::any_of(lanes, matches);
  if (value.getDefiningOp<LLVM::ZeroOp>())
    return matches(APFloat(0.0));
  FloatAttr known;
  return matchPattern(value, m_Constant(&known)) && matches(known.getValue());
}

/// Adds the zeros among the float `choices`, if another is a one of the
/// opposite sign.
static void findZerosBesideOnes(ArrayRef<OpOperand *> choices,
                                SetVector<OpOperand *> &found) {
  for (double zero : {0.0, -0.0})
    if (llvm::any_of(choices, [&](OpOperand *choice) {
          return hasLane(choice->get(), std::copysign(1.0, -zero));
        }))
      found.insert_range(
          llvm::make_filter_range(choices, [&](OpOperand *choice) {
            return hasLane(choice->get(), zero);
          }));
}

/// Whether the edge `from` -> `to` closes a loop, and `value` is a boolean that
/// was there before the iteration began.
static bool passesBackOldBoolean(Value value, Block *from, Block *to,
                                 DominanceInfo &dominance) {
  if (!getLaneType(value.getType()).isInteger(1) || getConstant(value) ||
      !dominance.dominates(to, from))
    return false;
  Block *home = value.getParentBlock();
  return home == to ? isa<BlockArgument>(value) : dominance.dominates(home, to);
}

static void findMishandled(Block &block, DominanceInfo &dominance,
                           SetVector<OpOperand *> &found,
                           SetVector<OpOperand *> &zeros) {
  for (Value argument : block.getArguments())
    if (isFloat(argument))
      findZerosBesideOnes(getIncoming(argument), zeros);
  // A loop's counter looks like a choice between zero and a sum, but hiding it
  // would keep the loop from being unrolled.
  SetVector<OpOperand *> ofPhis;
  for (Value argument : block.getArguments())
    findIdiomParts(argument, ofPhis);
  if (!ofPhis.empty() &&
      llvm::none_of(block.getPredecessors(), [&](Block *from) {
        return dominance.dominates(&block, from);
      }))
    found.insert_range(ofPhis);
  for (Operation &op : block) {
    for (Value result : op.getResults())
      findIdiomParts(result, found);
    if (!isa<LLVM::SelectOp>(op) || !isFloat(op.getResult(0)))
      continue;
    findZerosBesideOnes({&op.getOpOperand(1), &op.getOpOperand(2)}, zeros);
    for (OpOperand &operand : op.getOpOperands())
      if (isNegativeZero(operand.get()))
        found.insert(&operand);
  }
  for (BlockOperand &edge : block.back().getBlockOperands())
    for (OpOperand &operand : getPassed(edge))
      if (isNegativeZero(operand.get()) ||
          passesBackOldBoolean(operand.get(), &block, edge.get(), dominance))
        found.insert(&operand);
}

static Value hide(Emitter &emit, Value value) {
  if (getWidth(value) == 1)
    return emit.ne(extractBits(emit, value, 0, 1), 0);
  return emit.bitcast(hideInteger(emit, emit.toBits(value)), value.getType());
}

/// Mesa looks through `hide`, but does not know that no device has 2^31 groups
/// along an axis.
static Value hideFromMesa(Emitter &emit, Value constant) {
  Type ids = VectorType::get(3, emit.getI32Type());
  Value id = emit.member(emit.builtIn(BuiltIn::WorkgroupId, ids), 0);
  return emit.select(emit.isNegative(id),
                     emit.floatConstant(constant.getType(), 2), constant);
}

/// The driver's code generator would find a hidden constant again, so the
/// choice is made between integers.
static Value selectBits(Emitter &emit, LLVM::SelectOp select) {
  Value ifTrue = emit.toBits(select.getTrueValue());
  Value bits = emit.select(select.getCondition(), ifTrue,
                           emit.toBits(select.getFalseValue()));
  return emit.bitcast(hideInteger(emit, bits), select.getType());
}

namespace {
struct HideOperands : RewritingPass<impl::HideOperandsPassBase<HideOperands>> {
  Outcome rewrite(ModuleOp module) override {
    DenseMap<Operation *, SmallVector<OpOperand *>> found;
    bool hasChanged = false;
    std::mutex foundLock;
    forEachShare(module, [&](ArrayRef<LLVM::LLVMFuncOp> functions) {
      DominanceInfo dominance;
      SetVector<OpOperand *> operands, zeros;
      for (LLVM::LLVMFuncOp function : functions)
        for (Block &block : function.getBody())
          findMishandled(block, dominance, operands, zeros);
      for (OpOperand *zero : zeros) {
        Emitter emit(zero->getOwner());
        zero->set(hideFromMesa(emit, zero->get()));
      }
      std::scoped_lock lock(foundLock);
      hasChanged |= !zeros.empty();
      for (OpOperand *operand : operands)
        if (!isa<LLVM::DbgValueOp>(operand->getOwner()))
          found[operand->getOwner()].push_back(operand);
    });
    if (found.empty())
      return hasChanged ? Outcome::Changed : Outcome::Unchanged;
    return expandOps(
        module, [&](Operation *op) { return found.contains(op); },
        [&](Emitter &emit, Operation *op) -> Rewrite {
          if (auto select = dyn_cast<LLVM::SelectOp>(op);
              select && isFloat(select))
            return selectBits(emit, select);
          for (OpOperand *operand : found.at(op))
            operand->set(hide(emit, operand->get()));
          return Rewrite::keep();
        });
  }
};
} // namespace
} // namespace mlir::spv
