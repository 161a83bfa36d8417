//===- WorkItems.cpp - OCKL's ids, waves and groups -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LibraryCall.h"

#include "SpvDialect/Kernel/Rewrite/WorkItems.h"
#include "llvm/ADT/StringSwitch.h"

namespace mlir::spv::libraries {

/// AMDGPU's `size_t`.
static constexpr unsigned kSizeWidth = 64;

//===----------------------------------------------------------------------===//
// Ids and sizes
//===----------------------------------------------------------------------===//

/// One axis of a variable, or `beyond` if there is no such axis.
static Value readAxis(Emitter &emit, BuiltIn variable, Value axis,
                      int64_t beyond) {
  Type size = emit.getIntegerType(kSizeWidth);
  Value all = emit.builtIn(variable, VectorType::get(3, size));
  if (std::optional<APInt> known = getConstant(axis))
    return known->ult(3) ? emit.member(all, known->getZExtValue())
                         : emit.constant(size, beyond);
  Value result = emit.constant(size, beyond);
  for (int64_t lane = 0; lane < 3; ++lane)
    result = emit.select(emit.eq(axis, lane), emit.member(all, lane), result);
  return result;
}

template <BuiltIn Variable, int Beyond>
static Value lowerAxis(LibraryCall &call) {
  return call.resize(readAxis(call, Variable, call[0], Beyond),
                     getWidth(call.type));
}

static Value emitGlobalSize(Emitter &emit, Value axis) {
  Value groups = readAxis(emit, BuiltIn::NumWorkgroups, axis, 1);
  return emit.mul(groups, readAxis(emit, BuiltIn::WorkgroupSize, axis, 1));
}

static Value emitGlobalId(Emitter &emit, Value axis) {
  Value group = readAxis(emit, BuiltIn::WorkgroupId, axis, 0);
  Value start =
      emit.mul(group, readAxis(emit, BuiltIn::WorkgroupSize, axis, 1));
  return emit.add(start, readAxis(emit, BuiltIn::LocalInvocationId, axis, 0));
}

template <Value (*Emit)(Emitter &, Value)>
static Value lowerGlobalAxis(LibraryCall &call) {
  return call.resize(Emit(call, call[0]), getWidth(call.type));
}

static Value lowerGlobalLinearId(LibraryCall &call) {
  Value id = emitGlobalId(call, call.word(2));
  for (int axis : {1, 0}) {
    id = call.mul(id, emitGlobalSize(call, call.word(axis)));
    id = call.add(id, emitGlobalId(call, call.word(axis)));
  }
  return call.resize(id, getWidth(call.type));
}

static Value lowerLocalLinearId(LibraryCall &call) {
  return call.resize(emitGroupPosition(call, kSizeWidth).index,
                     getWidth(call.type));
}

template <int Number>
static Value lowerToNumber(LibraryCall &call) {
  return call.constant(call.type, Number);
}

//===----------------------------------------------------------------------===//
// Waves
//===----------------------------------------------------------------------===//

// These are written in AMDGPU's intrinsics, whose front end knows the size of
// the wave. Each is right for both 32 and 64 lanes.

static Value callAMDGPU(Emitter &emit, const Twine &name, Type type,
                        ValueRange operands) {
  return emit
      .create<LLVM::CallIntrinsicOp>(
          type, emit.getStringAttr("llvm.amdgcn." + name), operands)
      .getResult(0);
}

static Value emitBallot(Emitter &emit, Value condition) {
  return callAMDGPU(emit, "ballot.i64", emit.getI64Type(), condition);
}

static Value getActiveLanes(Emitter &emit) {
  return emitBallot(emit, emit.constant(emit.getI1Type(), 1));
}

/// The number of `lanes` below the current one.
static Value countBelow(Emitter &emit, Value lanes) {
  Type word = emit.getI32Type();
  Value low = callAMDGPU(emit, "mbcnt.lo", word,
                         {emit.resize(lanes, 32), emit.word(0)});
  return callAMDGPU(emit, "mbcnt.hi", word,
                    {emit.resize(emit.lshr(lanes, 32), 32), low});
}

static Value getLane(Emitter &emit) {
  return countBelow(emit, emit.constant(emit.getI64Type(), -1));
}

static Value readLane(Emitter &emit, Value value, Value lane) {
  Value bits = isa<FloatType>(value.getType()) ? emit.toBits(value) : value;
  Value result = emit.zero(bits.getType());
  for (int64_t shift = 0; shift < getWidth(bits); shift += 32) {
    Value word = callAMDGPU(
        emit, "ds.bpermute", emit.getI32Type(),
        {emit.shl(lane, 2), emit.resize(emit.lshr(bits, shift), 32)});
    result =
        emit.bitOr(result, emit.shl(emit.resize(word, getWidth(bits)), shift));
  }
  return emit.bitcast(result, value.getType());
}

static Value lowerLane(LibraryCall &call) {
  return call.name == "lane" ? getLane(call)
                             : countBelow(call, getActiveLanes(call));
}

static Value lowerVote(LibraryCall &call) {
  if (call.name == "wfall")
    return call.fromBool(call.eq(emitBallot(call, call.eq(call[0], 0)), 0));
  Value votes = emitBallot(call, call.ne(call[0], 0));
  if (call.name == "wfany")
    return call.fromBool(call.ne(votes, 0));
  Value isAll = call.eq(votes, getActiveLanes(call));
  return call.fromBool(call.bitOr(call.eq(votes, 0), isAll));
}

static Value lowerBroadcast(LibraryCall &call) {
  if (isa<VectorType>(call.type))
    return nullptr;
  return readLane(call, call[0], call.resize(call[1], 32));
}

/// Applies the operation that ends the call's name.
static Value combine(LibraryCall &call, Value lhs, Value rhs) {
  StringRef operation = call.name.split('_').second;
  bool isFloat = isa<FloatType>(call.type);
  if (operation == "min" || operation == "max")
    return call.intrinsic((isFloat ? operation + "num"
                                   : (call.isUnsigned ? "u" : "s") + operation)
                              .str(),
                          {lhs, rhs});
  return call.createNamed((isFloat ? "f" : "") + operation, call.type,
                          {lhs, rhs});
}

static Value getIdentity(LibraryCall &call) {
  StringRef operation = call.name.split('_').second;
  if (isa<FloatType>(call.type))
    return call.floatConstant(call.type, llvm::StringSwitch<double>(operation)
                                             .Case("min", HUGE_VAL)
                                             .Case("max", -HUGE_VAL)
                                             .Default(0));
  unsigned width = getWidth(call.type);
  APInt highest = APInt::getLowBitsSet(width, width - !call.isUnsigned);
  return call.constant(call.type, llvm::StringSwitch<APInt>(operation)
                                      .Case("min", highest)
                                      .Case("max", ~highest)
                                      .Case("and", APInt::getAllOnes(width))
                                      .Default(APInt::getZero(width)));
}

/// Scans the active lanes, whichever they are. Each lane holds the result for a
/// run of them that ends with itself, and the number of the lane before that
/// run. Each step joins two runs.
static Value lowerScanOrReduction(LibraryCall &call) {
  if (isa<VectorType>(call.type))
    return nullptr;
  auto findLast = [&](Value lanes) {
    return call.sub(call.word(63),
                    call.resize(call.intrinsic("ctlz", lanes), 32));
  };
  Value active = getActiveLanes(call), lane = getLane(call);
  Value own =
      call.shl(call.constant(active.getType(), 1), call.resize(lane, 64));
  Value previous = findLast(call.bitAnd(active, call.sub(own, 1)));
  Value sum = call[0], before = previous;
  for (int length = 1; length < 64; length *= 2) {
    Value isWhole = call.isNegative(before);
    Value source = call.select(isWhole, lane, before);
    sum = call.select(isWhole, sum,
                      combine(call, readLane(call, sum, source), sum));
    before = readLane(call, before, source);
  }
  if (call.name.starts_with("wfred"))
    return readLane(call, sum, findLast(active));
  Value isFirst = call.isNegative(previous);
  Value shifted = readLane(call, sum, call.select(isFirst, lane, previous));
  return call.select(call.ne(call[1], 0), sum,
                     call.select(isFirst, getIdentity(call), shifted));
}

//===----------------------------------------------------------------------===//
// Groups and atomics
//===----------------------------------------------------------------------===//

/// HIP's `__syncthreads_count` and its like rely on the barrier.
static Value lowerGroupReduction(LibraryCall &call) {
  if (!call.type.isInteger(32))
    return nullptr;
  emitBarrier(call, /*ordersBuffers=*/true);
  Value scope = call.word(Scope::Workgroup);
  if (call.name == "wgred_add")
    return call.instruction(
        Inst::GroupIAdd, call.type,
        {scope, call.word(GroupOperation::Reduce), call[0]});

  // OpenCL has bitwise reductions only in an extension, so each bit has a vote.
  auto vote = [&](Value bit) {
    Inst inst = call.name == "wgred_and" ? Inst::GroupAll : Inst::GroupAny;
    return call.resize(call.instruction(inst, call.getI1Type(), {scope, bit}),
                       32);
  };
  if (auto flag = call[0].getDefiningOp<LLVM::ZExtOp>();
      flag && getWidth(flag.getArg()) == 1)
    return vote(flag.getArg());
  auto addBit = [&](MutableArrayRef<Value> state) {
    Value bit = call.ne(call.bitAnd(call.lshr(call[0], state[0]), 1), 0);
    state[1] = call.bitOr(state[1], call.shl(vote(bit), state[0]));
    state[0] = call.add(state[0], 1);
    return call.eq(state[0], 32);
  };
  return call.repeatUntil({call.word(0), call.word(0)}, addBit)[1];
}

static Value lowerAtomicSum(LibraryCall &call) {
  call.create<LLVM::AtomicRMWOp>(LLVM::AtomicBinOp::fadd, call[0], call[1],
                                 LLVM::AtomicOrdering::monotonic, "agent",
                                 getWidth(call[1]) / 8);
  return nullptr;
}

/// The arguments are OpenCL C's flags, order and scope. An order or a scope
/// that is not constant counts as the strongest.
static Value lowerFence(LibraryCall &call) {
  using Order = LLVM::AtomicOrdering;
  static constexpr Order kOrders[] = {Order::monotonic, Order::acquire,
                                      Order::acquire, Order::release,
                                      Order::acq_rel};
  static constexpr StringLiteral kScopes[] = {"singlethread", "workgroup",
                                              "agent", "", "wavefront"};
  std::optional<APInt> order = getConstant(call[1]),
                       scope = getConstant(call[2]);
  if (order && order->isZero())
    return nullptr;
  call.create<LLVM::FenceOp>(
      order && order->ult(std::size(kOrders)) ? kOrders[order->getZExtValue()]
                                              : Order::seq_cst,
      scope && scope->ult(std::size(kScopes)) ? kScopes[scope->getZExtValue()]
                                              : StringLiteral(""));
  return nullptr;
}

ArrayRef<Functions> getWorkItemFunctions() {
  static constexpr Functions kTable[] = {
      {kOCKL, "get_local_id", "ww", lowerAxis<BuiltIn::LocalInvocationId, 0>},
      {kOCKL, "get_group_id", "ww", lowerAxis<BuiltIn::WorkgroupId, 0>},
      {kOCKL, "get_local_size get_enqueued_local_size", "ww",
       lowerAxis<BuiltIn::WorkgroupSize, 1>},
      {kOCKL, "get_num_groups", "ww", lowerAxis<BuiltIn::NumWorkgroups, 1>},
      {kOCKL, "get_global_id", "ww", lowerGlobalAxis<emitGlobalId>},
      {kOCKL, "get_global_size", "ww", lowerGlobalAxis<emitGlobalSize>},
      {kOCKL, "get_global_offset", "ww", lowerToNumber<0>},
      {kOCKL, "get_global_linear_id", "w", lowerGlobalLinearId},
      {kOCKL, "get_local_linear_id", "w", lowerLocalLinearId},
      // HIP launches every grid in three dimensions, and none is cooperative.
      {kOCKL, "get_work_dim", "w", lowerToNumber<3>},
      {kOCKL, "grid_is_valid multi_grid_is_valid", "w", lowerToNumber<0>},

      {kOCKL, "lane activelane", "w", lowerLane},
      {kOCKL, "wfall wfany wfsame", "ww", lowerVote},
      {kOCKL, "wfbcast", "xxw", lowerBroadcast},
      {kOCKL, "wfred_add wfred_max wfred_min", "xx", lowerScanOrReduction},
      {kOCKL, "wfred_and wfred_or wfred_xor", "ii", lowerScanOrReduction},
      {kOCKL, "wfscan_add wfscan_max wfscan_min", "xxw", lowerScanOrReduction},
      {kOCKL, "wfscan_and wfscan_or wfscan_xor", "iiw", lowerScanOrReduction},
      {kOCKL, "wgred_add wgred_and wgred_or", "ii", lowerGroupReduction},
      {kOCKL, "atomic_add_noret", "vpf", lowerAtomicSum},
      // HIP's headers before release 6 call this for every barrier.
      {kC, "__atomic_work_item_fence", "vwww", lowerFence},
  };
  return kTable;
}

} // namespace mlir::spv::libraries
