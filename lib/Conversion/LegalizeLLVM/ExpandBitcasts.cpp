//===- ExpandBitcasts.cpp - Expands bitcasts of illegal types -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Forms.h"
#include "IntegerWidths.h"

namespace mlir::spv {
#define GEN_PASS_DEF_EXPANDBITCASTSPASS
#include "SpvDialect/Conversion/LegalizeLLVM/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {

bool isIllegalBitcast(Operation *op, unsigned maxVectorLength) {
  auto bitcast = dyn_cast<LLVM::BitcastOp>(op);
  if (!bitcast)
    return false;
  Type from = bitcast.getArg().getType(), to = bitcast.getType();
  if (from == to)
    return true;
  if (haveSameShape(from, to))
    return false;
  LegalizeOptions options{/*nativeHalf=*/true, maxVectorLength};
  return !isLegalMemoryType(from, options) || !isLegalMemoryType(to, options);
}

/// Builds each new lane from the old lanes that overlap it. Lane 0 is lowest.
Rewrite expandBitcast(Emitter &emit, Operation *op) {
  Value source = op->getOperand(0);
  Type type = op->getResult(0).getType(), laneType = getScalarType(type);
  if (source.getType() == type)
    return source;
  SmallVector<Value> oldLanes = isa<VectorType>(source.getType())
                                    ? emit.members(source)
                                    : SmallVector<Value>{source};
  if (!laneType.isIntOrFloat())
    return isa<VectorType>(type) ? emit.compose(type, oldLanes) : oldLanes[0];

  uint64_t oldWidth = getWidth(source), width = getWidth(type);
  uint64_t count = isa<VectorType>(type) ? getMemberCount(type) : 1;
  if (count * width != oldLanes.size() * oldWidth)
    return emitError(op->getLoc()) << "bitcast from " << source.getType()
                                   << " to " << type << " changes the size";
  for (Value &lane : oldLanes)
    lane = emit.toBits(lane);

  SmallVector<Value> lanes;
  for (uint64_t begin = 0; begin < count * width; begin += width) {
    Value bits = emit.zero(withIntegerWidth(laneType, width));
    for (uint64_t bit = begin; bit < begin + width;
         bit += oldWidth - bit % oldWidth) {
      Value piece = emit.lshr(oldLanes[bit / oldWidth], bit % oldWidth);
      bits = emit.bitOr(bits, emit.shl(emit.resize(piece, width), bit - begin));
    }
    lanes.push_back(emit.bitcast(bits, laneType));
  }
  return isa<VectorType>(type) ? emit.compose(type, lanes) : lanes[0];
}

namespace {
struct ExpandBitcasts
    : Legalization<impl::ExpandBitcastsPassBase<ExpandBitcasts>> {
  using Legalization::Legalization;

  Outcome legalize(ModuleOp module) override {
    return expandOps(
        module,
        [&](Operation *op) { return isIllegalBitcast(op, maxVectorLength); },
        expandBitcast);
  }
};
} // namespace

} // namespace mlir::spv::legalize
