//===- LowerDeviceIndices.cpp - Restates the index dialect in arith -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The later stages then need to know one set of integer ops. Upstream's own
// lowering of `index.ceildivs` is also wrong for the lowest integer.
//
//===----------------------------------------------------------------------===//

#include "DeviceBuilder.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERDEVICEINDICESPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::device;

static constexpr std::pair<StringLiteral, StringLiteral> kBinaryOps[] = {
    {"index.add", "arith.addi"},
    {"index.and", "arith.andi"},
    {"index.ceildivs", "arith.ceildivsi"},
    {"index.ceildivu", "arith.ceildivui"},
    {"index.divs", "arith.divsi"},
    {"index.divu", "arith.divui"},
    {"index.floordivs", "arith.floordivsi"},
    {"index.maxs", "arith.maxsi"},
    {"index.maxu", "arith.maxui"},
    {"index.mins", "arith.minsi"},
    {"index.minu", "arith.minui"},
    {"index.mul", "arith.muli"},
    {"index.or", "arith.ori"},
    {"index.rems", "arith.remsi"},
    {"index.remu", "arith.remui"},
    {"index.shl", "arith.shli"},
    {"index.shrs", "arith.shrsi"},
    {"index.shru", "arith.shrui"},
    {"index.sub", "arith.subi"},
    {"index.xor", "arith.xori"},
};

static Value lower(Operation *op, unsigned indexBitwidth) {
  DeviceBuilder b(op);
  for (auto [from, to] : kBinaryOps)
    if (from == op->getName().getStringRef())
      return b.makeNamed(to, op->getOperands());
  Type type = op->getResultTypes()[0];
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case<index::BoolConstantOp, index::ConstantOp>([&](auto constant) {
        return arith::ConstantOp::create(
            b, cast<TypedAttr>(Attribute(constant.getValueAttr())));
      })
      .Case<index::CastSOp, index::CastUOp>([&](Operation *) {
        return b.retype(b.convert(b.dropSign(op->getOperand(0)),
                                  withoutSign(type), isa<index::CastSOp>(op)),
                        type);
      })
      .Case([&](index::CmpOp comparison) {
        return b.compare(*arith::symbolizeCmpIPredicate(
                             stringifyIndexCmpPredicate(comparison.getPred())),
                         comparison.getLhs(), comparison.getRhs());
      })
      .Case([&](index::SizeOfOp) { return b.index(indexBitwidth); });
}

namespace {
struct LowerDeviceIndicesPass
    : Stage<spv::impl::LowerDeviceIndicesPassBase<LowerDeviceIndicesPass>> {
  using Stage::Stage;

  LogicalResult run(ModuleOp module) override {
    for (Operation *op : orderByDominance(module))
      if (isa<index::IndexDialect>(op->getDialect()))
        replaceOp(op, lower(op, indexBitwidth));
    return success();
  }
};
} // namespace
