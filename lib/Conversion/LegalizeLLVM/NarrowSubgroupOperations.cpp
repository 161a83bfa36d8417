//===- NarrowSubgroupOperations.cpp - Subgroup operations on words --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IntegerWidths.h"

namespace mlir::spv::legalize {

static constexpr StringLiteral kPrefix = "llvm.spv.op.GroupNonUniform";

namespace {
class SubgroupOperation {
public:
  SubgroupOperation(Emitter &emit, LLVM::CallIntrinsicOp op)
      : emit(emit), op(op), name(op.getIntrin().drop_front(kPrefix.size())) {}

  Rewrite narrow(IntegerWidths widths);

private:
  /// Repeats the operation, or the one called `other`, on an i32.
  Value apply(Value word, StringRef other = {});
  Value narrowWide(Value value);

  Emitter &emit;
  LLVM::CallIntrinsicOp op;
  StringRef name;
  unsigned valueIndex = 1;
};
} // namespace

Value SubgroupOperation::apply(Value word, StringRef other) {
  SmallVector<Value> operands(op->getOperands());
  operands[valueIndex] = word;
  Type type = name == "AllEqual" ? op.getType(0) : word.getType();
  Value result = emit.recreate(op, type, operands);
  if (!other.empty())
    result.getDefiningOp<LLVM::CallIntrinsicOp>().setIntrin(
        (kPrefix + other).str());
  return result;
}

/// Null for what cannot be done on parts.
Value SubgroupOperation::narrowWide(Value value) {
  if (name == "IAdd") {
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

  bool isMin = name.ends_with("Min"), picks = isMin || name.ends_with("Max");
  constexpr uint64_t kReduce = 0, kClusteredReduce = 3;
  std::optional<APInt> kind = getConstant(op->getOperand(1));
  if (name == "IMul" || (picks && kind != kReduce && kind != kClusteredReduce))
    return nullptr;

  Value low = emit.resize(value, 32);
  Value ownHigh = emit.resize(emit.lshr(value, 32), 32), high = apply(ownHigh);
  if (name == "AllEqual")
    return emit.bitAnd(high, apply(low));
  // Only lanes with the winning upper half compete with their lower one.
  low = picks ? apply(emit.select(emit.eq(ownHigh, high), low, isMin ? -1 : 0),
                      isMin ? "UMin" : "UMax")
              : apply(low);
  return emit.bitOr(emit.shl(emit.resize(high, 64), 32), emit.resize(low, 64));
}

Rewrite SubgroupOperation::narrow(IntegerWidths widths) {
  bool picks = name.ends_with("Min") || name.ends_with("Max");
  if (picks || name == "IAdd" || name == "IMul" || name.starts_with("Bitwise"))
    valueIndex = 2;
  if (valueIndex >= op->getNumOperands() || op->getNumResults() != 1)
    return Rewrite::keep();
  for (OpOperand &operand : op->getOpOperands())
    if (operand.getOperandNumber() != valueIndex &&
        widths.lacks(operand.get().getType()))
      operand.set(emit.resize(operand.get(), 32));

  Value value = op->getOperand(valueIndex);
  if (!widths.lacks(value.getType()) ||
      (name != "AllEqual" && op.getType(0) != value.getType()))
    return Rewrite::keep();
  unsigned width = getWidth(value);
  if (width == 64) {
    Value result = narrowWide(value);
    return result ? Rewrite(result) : Rewrite::keep();
  }

  // At the top of a word, order and the identities of scans are kept.
  int64_t shift = picks ? 32 - width : 0;
  Value result = apply(emit.shl(emit.resize(value, 32), shift));
  return name == "AllEqual" ? result
                            : emit.resize(emit.lshr(result, shift), width);
}

Outcome narrowSubgroupOperations(ModuleOp module, IntegerWidths widths) {
  auto needsNarrowing = [&](Operation *op) {
    auto call = dyn_cast<LLVM::CallIntrinsicOp>(op);
    return call && call.getIntrin().starts_with(kPrefix) &&
           llvm::any_of(op->getOperandTypes(),
                        [&](Type type) { return widths.lacks(type); });
  };
  return expandOps(module, needsNarrowing, [&](Emitter &emit, Operation *op) {
    return SubgroupOperation(emit, cast<LLVM::CallIntrinsicOp>(op))
        .narrow(widths);
  });
}

} // namespace mlir::spv::legalize
