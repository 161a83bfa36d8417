//===- Ranges.cpp - The values that integers may have ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Ranges.h"

#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "llvm/IR/InstrTypes.h"

using namespace mlir;
using namespace mlir::spv::device;
using llvm::CmpInst;
using llvm::ConstantRange;

namespace {
struct BinaryRule {
  StringLiteral name;
  ConstantRange (ConstantRange::*apply)(const ConstantRange &) const;
};
} // namespace

static constexpr BinaryRule kBinaryRules[] = {
    {"arith.addi", &ConstantRange::add},
    {"arith.andi", &ConstantRange::binaryAnd},
    {"arith.divsi", &ConstantRange::sdiv},
    {"arith.divui", &ConstantRange::udiv},
    {"arith.maxsi", &ConstantRange::smax},
    {"arith.maxui", &ConstantRange::umax},
    {"arith.minsi", &ConstantRange::smin},
    {"arith.minui", &ConstantRange::umin},
    {"arith.muli", &ConstantRange::multiply},
    {"arith.ori", &ConstantRange::binaryOr},
    {"arith.remsi", &ConstantRange::srem},
    {"arith.remui", &ConstantRange::urem},
    {"arith.shli", &ConstantRange::shl},
    {"arith.shrsi", &ConstantRange::ashr},
    {"arith.shrui", &ConstantRange::lshr},
    {"arith.subi", &ConstantRange::sub},
    {"arith.xori", &ConstantRange::binaryXor},
};

/// In the order of `arith::CmpIPredicate`.
static constexpr CmpInst::Predicate kPredicates[] = {
    CmpInst::ICMP_EQ,  CmpInst::ICMP_NE,  CmpInst::ICMP_SLT, CmpInst::ICMP_SLE,
    CmpInst::ICMP_SGT, CmpInst::ICMP_SGE, CmpInst::ICMP_ULT, CmpInst::ICMP_ULE,
    CmpInst::ICMP_UGT, CmpInst::ICMP_UGE};

ConstantRange Ranges::get(Value value) const {
  if (auto found = known.find(value); found != known.end())
    return found->second;
  unsigned width = getWidth(value.getType());
  if (APInt number; matchPattern(value, m_ConstantInt(&number)))
    return number.sextOrTrunc(width);
  return ConstantRange::getFull(width);
}

void Ranges::set(Value value, const ConstantRange &range) {
  // An empty range means poison, or code that never runs.
  if (!range.isEmptySet())
    known.try_emplace(value, range);
}

std::optional<ConstantRange> Ranges::computeId(Operation *op) const {
  // Upstream assumes at most 128 lanes, but OpenCL has no such limit.
  if (isa<gpu::LaneIdOp, gpu::SubgroupSizeOp>(op) &&
      !op->hasAttr("upper_bound"))
    return ConstantRange(APInt(indexBitwidth, 0),
                         APInt(indexBitwidth, INT32_MAX));
  std::optional<ConstantRange> range;
  if (auto id = dyn_cast<InferIntRangeInterface>(op))
    id.inferResultRanges({}, [&](Value, const ConstantIntRanges &bounds) {
      range = ConstantRange::getNonEmpty(bounds.umin(), bounds.umax() + 1)
                  .zextOrTrunc(indexBitwidth);
    });
  return range;
}

std::optional<ConstantRange> Ranges::compute(Operation *op) const {
  unsigned width = getWidth(op->getResultTypes()[0]);
  if (isa<memref::DimOp>(op))
    return ConstantRange(APInt(width, 0), APInt::getSignedMinValue(width));
  if (isa<gpu::GPUDialect>(op->getDialect()) && op->getNumOperands() == 0)
    return computeId(op);
  if (!llvm::all_of(op->getOperandTypes(),
                    [](Type type) { return type.isIntOrIndex(); }))
    return std::nullopt;

  auto operand = [&](unsigned index) { return get(op->getOperand(index)); };
  if (isa<arith::ExtSIOp, arith::IndexCastOp, arith::TruncIOp>(op))
    return operand(0).sextOrTrunc(width);
  if (isa<arith::ExtUIOp, arith::IndexCastUIOp>(op))
    return operand(0).zextOrTrunc(width);
  if (isa<arith::SelectOp>(op)) {
    if (ConstantRange condition = operand(0); condition.isSingleElement())
      return operand(condition.getSingleElement()->isZero() ? 2 : 1);
    return operand(1).unionWith(operand(2), ConstantRange::Signed);
  }
  if (auto comparison = dyn_cast<arith::CmpIOp>(op)) {
    CmpInst::Predicate test = kPredicates[unsigned(comparison.getPredicate())];
    if (operand(0).icmp(test, operand(1)))
      return APInt(1, 1);
    if (operand(0).icmp(CmpInst::getInversePredicate(test), operand(1)))
      return APInt(1, 0);
    return ConstantRange::getFull(1);
  }
  if (isa<arith::CeilDivSIOp, arith::CeilDivUIOp, arith::FloorDivSIOp>(op)) {
    if (!operand(0).isAllNonNegative() || !operand(1).isAllNonNegative())
      return ConstantRange::getFull(width);
    ConstantRange dividend = operand(0);
    if (!isa<arith::FloorDivSIOp>(op))
      dividend = dividend.add(operand(1)).sub(APInt(width, 1));
    return dividend.udiv(operand(1));
  }
  for (const BinaryRule &rule : kBinaryRules)
    if (rule.name == op->getName().getStringRef())
      return (operand(0).*rule.apply)(operand(1));
  return std::nullopt;
}

void Ranges::infer(Operation *op) {
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    ConstantRange first = get(loop.getLowerBound());
    ConstantRange end = get(loop.getUpperBound());
    if (loop.getUnsignedCmp()) {
      if (first.getUnsignedMin().ult(end.getUnsignedMax()))
        set(loop.getInductionVar(),
            {first.getUnsignedMin(), end.getUnsignedMax()});
    } else if (first.getSignedMin().slt(end.getSignedMax())) {
      set(loop.getInductionVar(), {first.getSignedMin(), end.getSignedMax()});
    }
  } else if (op->getNumResults() == 1 &&
             op->getResultTypes()[0].isSignlessIntOrIndex()) {
    if (std::optional<ConstantRange> range = compute(op))
      set(op->getResult(0), *range);
  }
}

bool Ranges::lastStepFits(scf::ForOp loop, unsigned width) const {
  ConstantRange end = get(loop.getUpperBound()), step = get(loop.getStep());
  unsigned wide = end.getBitWidth() + 2;
  if (loop.getUnsignedCmp())
    return (end.getUnsignedMax().zext(wide) + step.getUnsignedMax().zext(wide) -
            1)
        .isIntN(width);
  return (end.getSignedMax().sext(wide) + step.getSignedMax().sext(wide) - 1)
      .isSignedIntN(width);
}
