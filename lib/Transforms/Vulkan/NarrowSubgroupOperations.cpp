//===- NarrowSubgroupOperations.cpp - Subgroup operations on words --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IntegerSteps.h"
#include "SpvDialect/Kernel/Rewrite/Reductions.h"

namespace mlir::spv::legalize {

namespace {
class SubgroupOperation {
public:
  SubgroupOperation(Emitter &emit, spvk::InstOp op)
      : emit(emit), op(op), inst(op.getInst()) {}

  Rewrite narrow(IntegerWidths widths);

private:
  /// Repeats the operation, or else `other`, on an i32.
  Value apply(Value word, std::optional<Inst> other = {});
  bool isMin() const {
    return inst == Inst::GroupNonUniformSMin ||
           inst == Inst::GroupNonUniformUMin;
  }
  /// Whether the result is one of the lanes' values, by their order.
  bool picks() const {
    return isMin() || inst == Inst::GroupNonUniformSMax ||
           inst == Inst::GroupNonUniformUMax;
  }
  Value narrowWide(Value value);

  Emitter &emit;
  spvk::InstOp op;
  Inst inst;
  unsigned valueIndex = 1;
};
} // namespace

Value SubgroupOperation::apply(Value word, std::optional<Inst> other) {
  SmallVector<Value> operands(op->getOperands());
  operands[valueIndex] = word;
  Type type =
      inst == Inst::GroupNonUniformAllEqual ? op.getType(0) : word.getType();
  Value result = emit.recreate(op, type, operands);
  if (other)
    result.getDefiningOp<spvk::InstOp>().setInst(*other);
  return result;
}

/// Null for what cannot be done on parts.
Value SubgroupOperation::narrowWide(Value value) {
  if (inst == Inst::GroupNonUniformIAdd) {
    // The sum of these pieces fits in a word, for the largest subgroup.
    constexpr int64_t kPiece = 22;
    Value sum = emit.zero(value.getType());
    for (int64_t low = 0; low < 64; low += kPiece) {
      Value piece = emit.bitAnd(emit.resize(emit.lshr(value, low), 32),
                                (int64_t{1} << kPiece) - 1);
      sum = emit.add(sum, emit.shl(emit.resize(apply(piece), 64), low));
    }
    return sum;
  }

  // The halves of a product, or of a scan's minimum, depend on each other.
  auto kind = GroupOperation(getConstant(op->getOperand(1))
                                 .value_or(APInt::getAllOnes(32))
                                 .getLimitedValue());
  if (inst == Inst::GroupNonUniformIMul ||
      (picks() && kind != GroupOperation::Reduce &&
       kind != GroupOperation::ClusteredReduce))
    return nullptr;

  Value low = emit.resize(value, 32);
  Value ownHigh = emit.resize(emit.lshr(value, 32), 32), high = apply(ownHigh);
  if (inst == Inst::GroupNonUniformAllEqual)
    return emit.bitAnd(high, apply(low));
  // Only lanes with the winning upper half compete with their lower one.
  low = picks()
            ? apply(emit.select(emit.eq(ownHigh, high), low, isMin() ? -1 : 0),
                    isMin() ? Inst::GroupNonUniformUMin
                            : Inst::GroupNonUniformUMax)
            : apply(low);
  return emit.bitOr(emit.shl(emit.resize(high, 64), 32), emit.resize(low, 64));
}

Rewrite SubgroupOperation::narrow(IntegerWidths widths) {
  if (findReduction(inst))
    valueIndex = 2;
  if (valueIndex >= op->getNumOperands() || op->getNumResults() != 1)
    return Rewrite::keep();
  for (OpOperand &operand : op->getOpOperands())
    if (operand.getOperandNumber() != valueIndex &&
        widths.lacks(operand.get().getType()))
      operand.set(emit.resize(operand.get(), 32));

  Value value = op->getOperand(valueIndex);
  if (!widths.lacks(value.getType()) ||
      (inst != Inst::GroupNonUniformAllEqual &&
       op.getType(0) != value.getType()))
    return Rewrite::keep();
  unsigned width = getWidth(value);
  if (width == 64) {
    Value result = narrowWide(value);
    return result ? Rewrite(result) : Rewrite::keep();
  }

  // At the top of a word, order and the identities of scans are kept.
  int64_t shift = picks() ? 32 - width : 0;
  Value result = apply(emit.shl(emit.resize(value, 32), shift));
  return inst == Inst::GroupNonUniformAllEqual
             ? result
             : emit.resize(emit.lshr(result, shift), width);
}

Outcome narrowSubgroupOperations(ModuleOp module, IntegerWidths widths) {
  auto needsNarrowing = [&](Operation *op) {
    return isInFamily(op, InstInfo::Subgroup) &&
           llvm::any_of(op->getOperandTypes(),
                        [&](Type type) { return widths.lacks(type); });
  };
  return expandOps(module, needsNarrowing, [&](Emitter &emit, Operation *op) {
    return SubgroupOperation(emit, cast<spvk::InstOp>(op)).narrow(widths);
  });
}

} // namespace mlir::spv::legalize
