//===- SizeBounds.cpp - The largest value of a size -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SizeBounds.h"

using namespace mlir;
using namespace mlir::spv::device;
using llvm::DynamicAPInt;

/// The most ops that one search looks through.
static constexpr int kMaxSteps = 256;

/// The size that `memref` was made with along `axis`, or null.
static OpFoldResult findSize(Value memref, unsigned axis) {
  for (int step = 0; step < kMaxSteps; ++step) {
    auto type = cast<MemRefType>(memref.getType());
    if (!type.isDynamicDim(axis))
      return Builder(type.getContext()).getIndexAttr(type.getDimSize(axis));
    Operation *op = memref.getDefiningOp();
    if (isa_and_present<memref::AllocOp, memref::AllocaOp>(op))
      return op->getOperand(type.getDynamicDimIndex(axis));
    if (auto view = dyn_cast_if_present<memref::ViewOp>(op))
      return view.getSizes()[type.getDynamicDimIndex(axis)];
    if (auto view = dyn_cast_if_present<memref::ReinterpretCastOp>(op))
      return view.getMixedSizes()[axis];
    if (auto view = dyn_cast_if_present<memref::ExpandShapeOp>(op))
      return getMixedValues(view.getStaticOutputShape(), view.getOutputShape(),
                            type.getContext())[axis];
    // A subview drops only axes of size 1, so its dynamic ones keep their
    // order.
    if (auto view = dyn_cast_if_present<memref::SubViewOp>(op))
      return view.getSizes()[type.getDynamicDimIndex(axis)];
    if (!isa_and_present<memref::AssumeAlignmentOp, memref::CastOp,
                         memref::MemorySpaceCastOp>(op))
      break;
    memref = op->getOperand(0);
  }
  return nullptr;
}

/// The size that `value` reads from a memref, or null.
static OpFoldResult findReadSize(Value value) {
  auto dim = value.getDefiningOp<memref::DimOp>();
  std::optional<int64_t> axis = dim ? dim.getConstantIndex() : std::nullopt;
  if (!axis || *axis < 0 ||
      *axis >= cast<MemRefType>(dim.getSource().getType()).getRank())
    return nullptr;
  return findSize(dim.getSource(), *axis);
}

SizeBounds::SizeBounds(Operation *root) {
  for (Operation *op : orderByDominance(root)) {
    if (auto dim = dyn_cast<memref::DimOp>(op))
      if (OpFoldResult size = findReadSize(dim))
        ranges.set(dim, isa<Value>(size)
                            ? ranges.get(cast<Value>(size))
                            : APInt(64, *getConstantIntValue(size)));
    ranges.infer(op);
  }
}

void SizeBounds::add(Sum &sum, OpFoldResult term, const DynamicAPInt &factor) {
  if (std::optional<int64_t> number = getConstantIntValue(term)) {
    sum.constant += factor * *number;
    return;
  }
  auto value = cast<Value>(term);
  if (Operation *op = value.getDefiningOp(); op && steps-- > 0) {
    if (OpFoldResult size = findReadSize(value))
      return add(sum, size, factor);
    if (isa<arith::AddIOp, arith::SubIOp>(op)) {
      add(sum, op->getOperand(0), factor);
      return add(sum, op->getOperand(1),
                 isa<arith::SubIOp>(op) ? -factor : factor);
    }
    if (isa<arith::MulIOp>(op))
      if (std::optional<int64_t> scale = getConstantIntValue(op->getOperand(1)))
        return add(sum, op->getOperand(0), factor * *scale);
  }
  sum.factors[value] += factor;
}

DynamicAPInt SizeBounds::findLargest(const Sum &sum) {
  DynamicAPInt largest = sum.constant;
  // A minimum that is added is at most either operand, so the better bound
  // holds. A maximum is one of the two, so only the worse does. Splitting on a
  // maximum first lets each of its cases choose an operand of the minimum.
  Operation *split = nullptr;
  bool bothHold = true;
  for (const auto &[value, factor] : sum.factors) {
    llvm::ConstantRange range = ranges.get(value);
    largest +=
        factor * (factor > 0 ? range.getSignedMax() : range.getSignedMin())
                     .getSExtValue();
    Operation *op = value.getDefiningOp();
    if (factor != 0 && bothHold &&
        isa_and_present<arith::MaxSIOp, arith::MinSIOp>(op)) {
      split = op;
      bothHold = isa<arith::MinSIOp>(op) == (factor > 0);
    }
  }
  if (!split || steps-- <= 0)
    return largest;

  auto findLargestWith = [&](Value operand) {
    Sum rest = sum;
    DynamicAPInt factor = rest.factors[split->getResult(0)];
    rest.factors.erase(split->getResult(0));
    add(rest, operand, factor);
    return findLargest(rest);
  };
  DynamicAPInt first = findLargestWith(split->getOperand(0));
  DynamicAPInt second = findLargestWith(split->getOperand(1));
  return std::min(largest,
                  bothHold ? std::min(first, second) : std::max(first, second));
}

std::optional<int64_t> SizeBounds::findBound(Value size, int64_t limit) {
  steps = kMaxSteps;
  Sum sum;
  add(sum, size, DynamicAPInt(1));
  DynamicAPInt largest =
      std::min(findLargest(sum),
               DynamicAPInt(ranges.get(size).getSignedMax().getSExtValue()));
  if (largest > limit)
    return std::nullopt;
  return largest < 0 ? 0 : static_cast<int64_t>(largest);
}
