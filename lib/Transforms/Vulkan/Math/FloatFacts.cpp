//===- FloatFacts.cpp - What the code shows of a float's value ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FloatFacts.h"

#include "SpvDialect/Kernel/Rewrite/Emitter.h"
#include "mlir/IR/Matchers.h"

namespace mlir::spv::library {

/// How many operations to examine for one answer. The bound keeps this linear.
constexpr int kBudget = 32;

/// Null unless `position` is a constant that is a lane of `vector`.
static std::optional<unsigned> getPosition(Value vector, Value position) {
  std::optional<APInt> known = getConstant(position);
  if (!known || known->uge(getLaneCount(vector.getType())))
    return std::nullopt;
  return known->getZExtValue();
}

Lane traceLane(Value value, unsigned position) {
  for (int step = 0; step < kBudget; ++step) {
    if (auto extract = value.getDefiningOp<LLVM::ExtractElementOp>()) {
      auto known = getPosition(extract.getVector(), extract.getPosition());
      if (!known)
        break;
      value = extract.getVector();
      position = *known;
    } else if (auto insert = value.getDefiningOp<LLVM::InsertElementOp>()) {
      auto known = getPosition(insert.getVector(), insert.getPosition());
      if (!known)
        break;
      value = *known == position ? Value(insert.getValue())
                                 : Value(insert.getVector());
      position = *known == position ? 0 : position;
    } else {
      break;
    }
  }
  return {value, position};
}

namespace {
/// What is known of a number that is no NaN. Each bound implies those before.
enum class LowerBound : uint8_t { None, Zero, WellAboveZero };

class BoundSearch {
public:
  LowerBound ofLane(Value value, unsigned position);

private:
  LowerBound ofProduct(Value lhs, Value rhs, unsigned position);

  int budget = kBudget;
};
} // namespace

static LowerBound ofConstant(Value value) {
  APFloat known(0.0);
  if (!matchPattern(value, m_ConstantFloat(&known)) || known.isNegative() ||
      known.isNaN())
    return LowerBound::None;
  return known.isNormal() && ilogb(known) >= -96 ? LowerBound::WellAboveZero
                                                 : LowerBound::Zero;
}

static LowerBound ofSum(LowerBound lhs, LowerBound rhs) {
  return std::min(lhs, rhs) == LowerBound::None ? LowerBound::None
                                                : std::max(lhs, rhs);
}

LowerBound BoundSearch::ofProduct(Value lhs, Value rhs, unsigned position) {
  if (traceLane(lhs, position) == traceLane(rhs, position))
    return LowerBound::Zero;
  return std::min(
      {ofLane(lhs, position), ofLane(rhs, position), LowerBound::Zero});
}

LowerBound BoundSearch::ofLane(Value value, unsigned position) {
  std::tie(value, position) = traceLane(value, position);
  Operation *op = value.getDefiningOp();
  if (!op || --budget < 0)
    return LowerBound::None;
  auto ofOperand = [&](unsigned index) {
    return ofLane(op->getOperand(index), position);
  };
  if (isa<LLVM::FMulOp>(op))
    return ofProduct(op->getOperand(0), op->getOperand(1), position);
  if (isa<LLVM::FAddOp>(op)) {
    LowerBound first = ofOperand(0);
    return ofSum(first, ofOperand(1));
  }
  if (isa<LLVM::FMulAddOp, LLVM::FMAOp>(op)) {
    LowerBound addend = ofOperand(2);
    return ofSum(ofProduct(op->getOperand(0), op->getOperand(1), position),
                 addend);
  }
  // The other operand of a maximum counts only if it cannot be a NaN.
  if (isa<LLVM::MaxNumOp>(op))
    return std::max(ofConstant(op->getOperand(0)),
                    ofConstant(op->getOperand(1)));
  auto call = dyn_cast<spvk::LibraryCallOp>(op);
  if (isa<LLVM::FAbsOp, LLVM::UIToFPOp, LLVM::ExpOp, LLVM::Exp2Op>(op) ||
      (call && llvm::is_contained({"exp", "exp2"}, call.getFunction())))
    return LowerBound::Zero;
  return ofConstant(value);
}

bool isWellAboveZero(Value value) {
  return llvm::all_of(llvm::seq(getLaneCount(value.getType())),
                      [&](unsigned position) {
                        return BoundSearch().ofLane(value, position) ==
                               LowerBound::WellAboveZero;
                      });
}

} // namespace mlir::spv::library
