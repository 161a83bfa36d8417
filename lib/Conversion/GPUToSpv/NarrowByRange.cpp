//===- NarrowByRange.cpp - Computes in 32 bits what fits ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Ranges flow forward in one walk, from the ids of work-items and the bounds of
// loops. Additions and multiplications stay as they are: NarrowIndices.cpp
// narrows them once only their low bits are used.
//
//===----------------------------------------------------------------------===//

#include "DeviceBuilder.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"

namespace mlir::spv {
#define GEN_PASS_DEF_NARROWBYRANGEPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::device;

namespace {
/// An op whose low bits depend on its operands' high ones.
struct Narrowable {
  StringLiteral name;
  /// The same op on natural numbers.
  StringLiteral natural;
  /// The same op on signed numbers of 32 bits, if it cannot overflow.
  StringLiteral whole = "";
};

class Narrower {
public:
  void run(Operation *root);

private:
  ConstantIntRanges getRange(Value value) const;
  bool isNatural(Value value) const {
    return !getRange(value).smin().isNegative();
  }
  bool fits(Value value) const;
  void infer(Operation *op);
  void narrow(Operation *op);
  void narrow(scf::ForOp loop);

  DenseMap<Value, ConstantIntRanges> ranges;
};

struct NarrowByRangePass
    : Stage<spv::impl::NarrowByRangePassBase<NarrowByRangePass>> {
  LogicalResult run(ModuleOp module) override {
    Narrower().run(module);
    return success();
  }
};
} // namespace

static constexpr Narrowable kNarrowable[] = {
    {"arith.divsi", "arith.divui"},
    {"arith.divui", "arith.divui"},
    {"arith.floordivsi", "arith.divui"},
    {"arith.maxsi", "arith.maxui", "arith.maxsi"},
    {"arith.maxui", "arith.maxui"},
    {"arith.minsi", "arith.minui", "arith.minsi"},
    {"arith.minui", "arith.minui"},
    {"arith.remsi", "arith.remui"},
    {"arith.remui", "arith.remui"},
    {"arith.shrsi", "arith.shrui"},
    {"arith.shrui", "arith.shrui"},
    {"index.divs", "arith.divui"},
    {"index.divu", "arith.divui"},
    {"index.rems", "arith.remui"},
    {"index.remu", "arith.remui"},
    {"index.shru", "arith.shrui"},
};

ConstantIntRanges Narrower::getRange(Value value) const {
  auto found = ranges.find(value);
  return found != ranges.end()
             ? found->second
             : ConstantIntRanges::maxRange(
                   ConstantIntRanges::getStorageBitwidth(value.getType()));
}

bool Narrower::fits(Value value) const {
  ConstantIntRanges range = getRange(value);
  return range.smin().isSignedIntN(32) && range.smax().isSignedIntN(32);
}

static bool isScalarInteger(Type type) { return type.isSignlessIntOrIndex(); }

void Narrower::infer(Operation *op) {
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    APInt first = getRange(loop.getLowerBound()).smin();
    APInt end = getRange(loop.getUpperBound()).smax();
    if (!loop.getUnsignedCmp() && first.slt(end))
      ranges.try_emplace(loop.getInductionVar(),
                         ConstantIntRanges::fromSigned(first, end - 1));
    return;
  }
  auto inferrer = dyn_cast<InferIntRangeInterface>(op);
  if (!inferrer || op->getNumResults() != 1 ||
      !isScalarInteger(op->getResultTypes()[0]) ||
      !llvm::all_of(op->getOperandTypes(), isScalarInteger))
    return;
  SmallVector<IntegerValueRange> operands;
  for (Value operand : op->getOperands())
    operands.emplace_back(getRange(operand));
  inferrer.inferResultRangesFromOptional(
      operands, [&](Value value, const IntegerValueRange &range) {
        if (!range.isUninitialized())
          ranges.try_emplace(value, range.getValue());
      });
}

void Narrower::narrow(scf::ForOp loop) {
  BlockArgument counter = loop.getBody()->getArgument(0);
  ValueRange bounds = loop->getOperands().take_front(3);
  if (!counter.getType().isIndex() || loop.getUnsignedCmp() ||
      !llvm::all_of(bounds, [&](Value bound) { return fits(bound); }) ||
      !(getRange(loop.getUpperBound()).smax() + getRange(loop.getStep()).smax())
           .isSignedIntN(32))
    return;
  DeviceBuilder builder(loop);
  for (OpOperand &bound : loop->getOpOperands().take_front(3))
    bound.set(builder.convert(bound.get(), builder.getI32Type(), true));
  ConstantIntRanges range = getRange(counter);
  counter.setType(builder.getI32Type());
  builder.setInsertionPointToStart(loop.getBody());
  Value wide = builder.convert(counter, builder.getIndexType(), true);
  counter.replaceAllUsesExcept(wide, wide.getDefiningOp());
  ranges.try_emplace(wide, range);
}

void Narrower::narrow(Operation *op) {
  if (op->getNumResults() != 1 || !ranges.contains(op->getResult(0)) ||
      op->hasTrait<OpTrait::ConstantLike>())
    return;
  Value result = op->getResult(0);
  ConstantIntRanges range = getRange(result);
  DeviceBuilder builder(op);
  // The op stays, dead, so that no new value takes its address in `ranges`.
  auto replace = [&](Value value) {
    ranges.try_emplace(value, range);
    result.replaceAllUsesWith(value);
  };
  if (std::optional<APInt> only = range.getConstantValue())
    return replace(arith::ConstantOp::create(
        builder, builder.getIntegerAttr(result.getType(), *only)));
  if (op->getNumOperands() != 2)
    return;

  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  bool areNatural = isNatural(lhs) && isNatural(rhs);
  bool narrows = lhs.getType().isIndex() && fits(lhs) && fits(rhs);
  auto getOperands = [&] {
    Type type = narrows ? builder.getI32Type() : lhs.getType();
    return SmallVector<Value>{builder.convert(lhs, type, true),
                              builder.convert(rhs, type, true)};
  };
  if (auto comparison = dyn_cast<arith::CmpIOp>(op)) {
    // A sign extension keeps the unsigned order too.
    if (narrows)
      comparison->setOperands(getOperands());
    return;
  }

  StringRef name = op->getName().getStringRef();
  const Narrowable *row = llvm::find_if(
      kNarrowable, [&](const Narrowable &each) { return each.name == name; });
  if (row == std::end(kNarrowable))
    return;
  if (name.contains(".shr"))
    narrows &= getRange(rhs).umax().ult(32);
  StringRef chosen = areNatural ? row->natural : row->whole;
  if (!chosen.empty() && (narrows || chosen != name))
    replace(builder.convert(builder.makeNamed(chosen, getOperands()),
                            result.getType(), !areNatural));
}

void Narrower::run(Operation *root) {
  SmallVector<Operation *> ops;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) { ops.push_back(op); });
  for (Operation *op : ops) {
    infer(op);
    if (auto loop = dyn_cast<scf::ForOp>(op))
      narrow(loop);
    else
      narrow(op);
  }
  for (Operation *op : llvm::reverse(ops))
    if (op->getNumRegions() == 0 && isOpTriviallyDead(op))
      op->erase();
}
