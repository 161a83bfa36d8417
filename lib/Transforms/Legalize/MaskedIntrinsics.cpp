//===- MaskedIntrinsics.cpp - Masked and predicated intrinsics ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A lane that is switched off must not touch memory, so each access gets a
// branch of its own. The `vp.*` family is reduced to the masked one.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"

namespace mlir::spv::legalize {

namespace {
/// The addresses of a masked access, lane after lane.
class LaneAddresses {
public:
  LaneAddresses(Emitter &emit, const Intrinsic &call, unsigned pointerIndex,
                Type vector)
      : emit(emit), base(call[pointerIndex]),
        element(getElementTypeOrSelf(vector)),
        alignment(call.getAlignment(pointerIndex)),
        skipsInactive(call.name.contains("expand") ||
                      call.name.contains("compress")),
        index(emit.zero(emit.getI32Type())) {
    if (isa<VectorType>(base.getType())) {
      pointers = emit.members(base);
      return;
    }
    // Only the first lane has the whole alignment. No pointer is under 4 bytes.
    unsigned size = element.isIntOrFloat() ? getWidth(element) / 8 : 4;
    if (alignment != 0 || !call.name.starts_with("vp."))
      alignment = std::clamp(alignment, 1U, std::max(size, 1U));
  }

  /// Whether the lanes lie in memory as the elements of an array would.
  bool areAddressable() const {
    return !pointers.empty() || !element.isIntOrFloat() ||
           (getWidth(element) >= 8 && llvm::isPowerOf2_32(getWidth(element)));
  }

  Value next(unsigned lane, Value active) {
    if (!pointers.empty())
      return pointers[lane];
    Value address = emit.elementAddress(base, element, index);
    index = skipsInactive ? emit.add(index, emit.resize(active, 32))
                          : emit.add(index, 1);
    return address;
  }

  unsigned getAlignment() const { return alignment; }

private:
  Emitter &emit;
  Value base;
  Type element;
  unsigned alignment;
  bool skipsInactive;
  Value index;
  SmallVector<Value> pointers;
};
} // namespace

/// True for the lanes whose number is below the unsigned `count`.
static Value getLeadingLanes(Emitter &emit, Type maskType, Value count) {
  count = emit.resize(count, std::max(getWidth(count), 32U));
  SmallVector<Value> lanes;
  for (uint64_t lane = 0; lane < getMemberCount(maskType); ++lane)
    lanes.push_back(emit.ugt(count, static_cast<int64_t>(lane)));
  return emit.compose(maskType, lanes);
}

/// The active lanes, given the index of the mask. In `vp.*` a length follows.
static Value getMask(Emitter &emit, const Intrinsic &call, unsigned index) {
  if (!call.name.starts_with("vp."))
    return call[index];
  return emit.bitAnd(call[index], getLeadingLanes(emit, call[index].getType(),
                                                  call[index + 1]));
}

static Rewrite refusePackedLanes(const Intrinsic &call, Type type) {
  return call.refuse() << "cannot address the lanes of " << type
                       << "; use elements of 8, 16, 32 or 64 bits";
}

static Rewrite expandMaskedLoad(Emitter &emit, const Intrinsic &call) {
  Type type = call.getType();
  LaneAddresses addresses(emit, call, 0, type);
  if (!addresses.areAddressable())
    return refusePackedLanes(call, type);
  bool hasFallback = call.getOperands().size() > 2 && call[2].getType() == type;
  SmallVector<Value> lanes =
      emit.members(hasFallback ? call[2] : emit.zero(type));
  SmallVector<Value> mask = emit.members(getMask(emit, call, 1));
  for (unsigned lane = 0; lane < lanes.size(); ++lane) {
    Value address = addresses.next(lane, mask[lane]);
    lanes[lane] = emit.ifThen(mask[lane], lanes[lane], [&] {
      return SmallVector<Value>{emit.create<LLVM::LoadOp>(
          getElementTypeOrSelf(type), address, addresses.getAlignment())};
    })[0];
  }
  return emit.compose(type, lanes);
}

static Rewrite expandMaskedStore(Emitter &emit, const Intrinsic &call) {
  LaneAddresses addresses(emit, call, 1, call[0].getType());
  if (!addresses.areAddressable())
    return refusePackedLanes(call, call[0].getType());
  SmallVector<Value> lanes = emit.members(call[0]);
  SmallVector<Value> mask = emit.members(getMask(emit, call, 2));
  for (unsigned lane = 0; lane < lanes.size(); ++lane) {
    Value address = addresses.next(lane, mask[lane]);
    emit.ifThen(mask[lane], [&] {
      emit.create<LLVM::StoreOp>(lanes[lane], address,
                                 addresses.getAlignment());
    });
  }
  return Rewrite::erase();
}

static Rewrite expandActiveLaneMask(Emitter &emit, const Intrinsic &call) {
  return getLeadingLanes(emit, call.getType(),
                         emit.intrinsic("usub.sat", {call[1], call[0]}));
}

/// Inactive lanes are poison, so computing them is harmless unless they divide.
static Rewrite expandPredicatedInstruction(Emitter &emit,
                                           const Intrinsic &call) {
  StringRef name = call.name.drop_front(strlen("vp."));
  SmallVector<Value> operands(call.getOperands().drop_back(2));
  if (llvm::is_contained({"sdiv", "udiv", "srem", "urem"}, name))
    operands[1] = emit.select(getMask(emit, call, 2), operands[1], 1);
  return emit.createNamed(name, call.getType(), operands);
}

static Rewrite expandPredicatedIntrinsic(Emitter &emit, const Intrinsic &call) {
  StringRef name = call.name.drop_front(strlen("vp."));
  return emit.createNamed("intr." + name, call.getType(),
                          call.getOperands().drop_back(2));
}

/// These take one more argument, which only allows more poison.
static Rewrite expandPredicatedWithFlag(Emitter &emit, const Intrinsic &call) {
  return emit.intrinsic(call.name.drop_front(strlen("vp.")), call[0]);
}

static Rewrite expandPredicatedSelect(Emitter &emit, const Intrinsic &call) {
  Value leading = getLeadingLanes(emit, call[0].getType(), call[3]);
  return emit.select(emit.bitAnd(call[0], leading), call[1], call[2]);
}

static Rewrite expandPredicatedReduction(Emitter &emit, const Intrinsic &call) {
  Value result = call[0];
  SmallVector<Value> lanes = emit.members(call[1]);
  SmallVector<Value> mask = emit.members(getMask(emit, call, 2));
  for (auto [lane, active] : llvm::zip_equal(lanes, mask))
    result = emit.select(active, reduceStep(emit, call, result, lane), result);
  return result;
}

ArrayRef<Expansion> getMaskedExpansions() {
  static constexpr Expansion kTable[] = {
      {"masked.load masked.gather masked.expandload vp.load vp.gather",
       expandMaskedLoad},
      {"masked.store masked.scatter masked.compressstore vp.store vp.scatter",
       expandMaskedStore},
      {"get.active.lane.mask", expandActiveLaneMask},
      {"vp.add vp.sub vp.mul vp.sdiv vp.udiv vp.srem vp.urem vp.and vp.or "
       "vp.xor vp.shl vp.lshr vp.ashr vp.fadd vp.fsub vp.fmul vp.fdiv vp.frem "
       "vp.fneg vp.trunc vp.zext vp.sext vp.fptrunc vp.fpext vp.fptosi "
       "vp.fptoui vp.sitofp vp.uitofp vp.ptrtoint vp.inttoptr",
       expandPredicatedInstruction},
      {"vp.smin vp.smax vp.umin vp.umax vp.ctpop vp.bswap vp.bitreverse "
       "vp.fshl vp.fshr vp.sadd.sat vp.uadd.sat vp.ssub.sat vp.usub.sat "
       "vp.fabs vp.sqrt vp.fma vp.fmuladd vp.copysign vp.minnum vp.maxnum "
       "vp.minimum vp.maximum vp.ceil vp.floor vp.rint vp.nearbyint vp.round "
       "vp.roundeven vp.lrint vp.llrint",
       expandPredicatedIntrinsic},
      {"vp.abs vp.ctlz vp.cttz", expandPredicatedWithFlag},
      {"vp.select vp.merge", expandPredicatedSelect},
      {"vp.reduce.add vp.reduce.mul vp.reduce.and vp.reduce.or vp.reduce.xor "
       "vp.reduce.smin vp.reduce.smax vp.reduce.umin vp.reduce.umax "
       "vp.reduce.fadd vp.reduce.fmul vp.reduce.fmin vp.reduce.fmax "
       "vp.reduce.fminimum vp.reduce.fmaximum",
       expandPredicatedReduction},
  };
  return kTable;
}

} // namespace mlir::spv::legalize
