//===- NarrowByRange.cpp - Computes in 32 bits what fits ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Additions and multiplications stay as they are: NarrowIndices.cpp narrows
// them once only their low bits are used.
//
//===----------------------------------------------------------------------===//

#include "Ranges.h"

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
  explicit Narrower(unsigned indexBitwidth) : ranges(indexBitwidth) {}
  void visit(Operation *op);

private:
  /// The value is an index of 64 bits that 32 signed ones can hold.
  bool isNarrowable(Value value) const;
  void narrow(Operation *op);
  void narrow(scf::ForOp loop);

  Ranges ranges;
};

struct NarrowByRangePass
    : Stage<spv::impl::NarrowByRangePassBase<NarrowByRangePass>> {
  using Stage::Stage;

  LogicalResult run(ModuleOp module) override {
    Narrower narrower(indexBitwidth);
    for (Operation *op : orderByDominance(module))
      narrower.visit(op);
    eraseDeadOps(module);
    return success();
  }
};
} // namespace

static constexpr Narrowable kNarrowable[] = {
    {"arith.ceildivsi", "arith.ceildivui"},
    {"arith.ceildivui", "arith.ceildivui"},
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
};

bool Narrower::isNarrowable(Value value) const {
  llvm::ConstantRange range = ranges.get(value);
  return value.getType().isIndex() && range.getBitWidth() > 32 &&
         range.getMinSignedBits() <= 32;
}

void Narrower::narrow(scf::ForOp loop) {
  BlockArgument counter = loop.getBody()->getArgument(0);
  if (loop.getUnsignedCmp() ||
      !llvm::all_of(loop->getOperands().take_front(3),
                    [&](Value bound) { return isNarrowable(bound); }) ||
      !ranges.lastStepFits(loop, 32))
    return;
  DeviceBuilder builder(loop);
  for (OpOperand &bound : loop->getOpOperands().take_front(3))
    bound.set(builder.convert(bound.get(), builder.getI32Type(), true));
  llvm::ConstantRange range = ranges.get(counter);
  counter.setType(builder.getI32Type());
  builder.setInsertionPointToStart(loop.getBody());
  Value wide = builder.convert(counter, builder.getIndexType(), true);
  counter.replaceAllUsesExcept(wide, wide.getDefiningOp());
  ranges.set(wide, range);
}

void Narrower::narrow(Operation *op) {
  Value result = op->getResult(0);
  llvm::ConstantRange range = ranges.get(result);
  DeviceBuilder builder(op);
  // The op stays, dead, so that no new value takes its address in `ranges`.
  auto replace = [&](Value value) {
    ranges.set(value, range);
    result.replaceAllUsesWith(value);
  };
  if (const APInt *only = range.getSingleElement())
    return replace(arith::ConstantOp::create(
        builder, builder.getIntegerAttr(
                     result.getType(),
                     result.getType().isIndex() ? only->sext(64) : *only)));
  // A select may have had its condition replaced by a constant.
  if (Value simpler = foldSoundly(op))
    return result.replaceAllUsesWith(simpler);

  StringRef name = op->getName().getStringRef();
  const Narrowable *row = llvm::find_if(
      kNarrowable, [&](const Narrowable &each) { return each.name == name; });
  bool isComparison = isa<arith::CmpIOp>(op);
  if (row == std::end(kNarrowable) && !isComparison)
    return;
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  bool narrows = isNarrowable(lhs) && isNarrowable(rhs);
  auto getOperands = [&] {
    Type type = narrows ? builder.getI32Type() : lhs.getType();
    return SmallVector<Value>{builder.convert(lhs, type, true),
                              builder.convert(rhs, type, true)};
  };
  if (isComparison) {
    // A sign extension keeps the unsigned order too.
    if (narrows)
      op->setOperands(getOperands());
    return;
  }

  if (isa<arith::ShRSIOp, arith::ShRUIOp>(op))
    narrows &= ranges.get(rhs).getUnsignedMax().ult(32);
  bool areNatural =
      ranges.get(lhs).isAllNonNegative() && ranges.get(rhs).isAllNonNegative();
  StringRef chosen = areNatural ? row->natural : row->whole;
  if (!chosen.empty() && (narrows || chosen != name))
    replace(builder.convert(builder.makeNamed(chosen, getOperands()),
                            result.getType(), !areNatural));
}

void Narrower::visit(Operation *op) {
  ranges.infer(op);
  if (auto loop = dyn_cast<scf::ForOp>(op))
    narrow(loop);
  else if (op->getNumResults() == 1 && !op->hasTrait<OpTrait::ConstantLike>() &&
           op->getResultTypes()[0].isSignlessIntOrIndex())
    narrow(op);
}
