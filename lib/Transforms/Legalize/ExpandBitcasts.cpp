//===- ExpandBitcasts.cpp - Expands bitcasts of illegal types -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Transforms/Legalize/Passes.h"
#include "SpvDialect/Transforms/Legalize/Steps.h"
#include "Storage.h"

namespace mlir::spv {
#define GEN_PASS_DEF_EXPANDBITCASTSPASS
#include "SpvDialect/Transforms/Legalize/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {

/// The `width` bits of `lanes` that start at bit `begin`.
static Value gatherBits(Emitter &emit, ArrayRef<Value> lanes, uint64_t begin,
                        unsigned width) {
  uint64_t laneWidth = getWidth(lanes[0]);
  Value bits = emit.zero(emit.getIntegerType(width));
  for (uint64_t bit = begin; bit < begin + width;
       bit += laneWidth - bit % laneWidth) {
    Value piece = emit.lshr(lanes[bit / laneWidth], bit % laneWidth);
    bits = emit.bitOr(bits, emit.shl(emit.resize(piece, width), bit - begin));
  }
  return bits;
}

/// Builds each new lane from the old lanes that overlap it. Lane 0 is lowest.
Rewrite expandBitcast(Emitter &emit, Operation *op) {
  Value source = op->getOperand(0);
  Type type = op->getResult(0).getType(), laneType = getElementTypeOrSelf(type);
  if (source.getType() == type)
    return source;
  SmallVector<Value> oldLanes = emit.lanes(source);
  if (!laneType.isIntOrFloat())
    return emit.joinLanes(type, oldLanes);

  uint64_t oldWidth = getWidth(source), width = getWidth(type);
  uint64_t count = getLaneCount(type);
  if (count * width != oldLanes.size() * oldWidth)
    return emitError(op->getLoc()) << "bitcast from " << source.getType()
                                   << " to " << type << " changes the size";
  for (Value &lane : oldLanes)
    lane = emit.toBits(lane);

  SmallVector<Value> lanes;
  if (oldWidth % width == 0) {
    for (Value lane : oldLanes)
      lanes.append(splitBits(emit, lane, width, oldWidth / width));
  } else if (width % oldWidth == 0) {
    for (ArrayRef<Value> rest = oldLanes; !rest.empty();
         rest = rest.drop_front(width / oldWidth))
      lanes.push_back(joinBits(emit, rest.take_front(width / oldWidth), width));
  } else {
    for (uint64_t begin = 0; begin < count * width; begin += width)
      lanes.push_back(gatherBits(emit, oldLanes, begin, width));
  }
  for (Value &lane : lanes)
    lane = emit.bitcast(lane, laneType);
  return emit.joinLanes(type, lanes);
}

namespace {
struct ExpandBitcasts
    : RewritingPass<impl::ExpandBitcastsPassBase<ExpandBitcasts>> {
  using RewritingPass::RewritingPass;

  Outcome rewrite(ModuleOp module) override {
    return expandOps(
        module,
        [&](Operation *op) { return isIllegalBitcast(op, maxVectorLength); },
        expandBitcast);
  }
};
} // namespace

} // namespace mlir::spv::legalize
