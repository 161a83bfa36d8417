//===- Synchronization.cpp - Warp operations and barriers -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"

#include "SpvDialect/Kernel/IR/WarpOps.h"

namespace mlir::spv::ptx {

using LLVM::AtomicBinOp;
using LLVM::AtomicOrdering;

Value callFrontEnd(Emitter &emit, const Twine &name, Type type,
                   ValueRange operands) {
  StringAttr intrinsic = emit.getStringAttr("llvm.nvvm." + name);
  if (type)
    return emit.create<LLVM::CallIntrinsicOp>(type, intrinsic, operands)
        .getResult(0);
  emit.create<LLVM::CallIntrinsicOp>(intrinsic, operands);
  return nullptr;
}

//===----------------------------------------------------------------------===//
// Warps
//===----------------------------------------------------------------------===//

/// With `.sync`, the last operand is the set of lanes to wait for.
static Warp getWarp(Emitter &emit, const Call &call) {
  return {emit, kWarpSize, call.has("sync") ? call.arguments.back() : Value()};
}

static Results lowerShuffle(Emitter &emit, const Call &call) {
  Warp warp = getWarp(emit, call);
  constexpr int64_t kLast = kWarpSize - 1;
  Value lane = warp.lane(), distance = emit.bitAnd(call[1], kLast);
  // The bits of a lane's number that name its segment of the warp, or not.
  Value outer = extractField(emit, call[2], 8, 5, false);
  Value inner = emit.bitXor(outer, kLast);
  Value start = emit.bitAnd(lane, outer);
  Value bound = emit.bitOr(start, emit.bitAnd(call[2], inner));

  Value source = call.has("up")     ? emit.sub(lane, distance)
                 : call.has("down") ? emit.add(lane, distance)
                 : call.has("bfly")
                     ? emit.bitXor(lane, distance)
                     : emit.bitOr(start, emit.bitAnd(distance, inner));
  std::optional<APInt> clamp = getConstant(call[2]);
  std::optional<APInt> knownDistance = getConstant(distance);
  std::optional<APInt> knownOuter = getConstant(outer);
  bool staysInSegment =
      call.has("idx") ||
      (call.has("bfly") && knownOuter &&
       (knownOuter->isZero() ||
        (knownDistance && !knownDistance->intersects(*knownOuter))));
  Value isValid =
      staysInSegment && clamp && clamp->trunc(5).isAllOnes()
          ? emit.constant(emit.getI1Type(), -1)
          : emit.compare(call.has("up") ? Predicate::sge : Predicate::sle,
                         source, bound);
  // Shuffling a float as it is spares the casts around a reduction.
  Value value = call[0];
  if (auto cast = value.getDefiningOp<LLVM::BitcastOp>())
    if (cast.getArg().getType().isF32())
      value = cast.getArg();
  return {warp.shuffle(value, emit.select(isValid, source, lane)), isValid};
}

static Results lowerVote(Emitter &emit, const Call &call) {
  Warp warp = getWarp(emit, call);
  if (call.has("ballot"))
    return warp.ballot(call[0]);
  if (call.has("any"))
    return warp.any(call[0]);
  if (call.has("all"))
    return warp.all(call[0]);
  Value none = emit.bitNot(warp.any(call[0]));
  return emit.bitOr(none, warp.all(call[0]));
}

static Results lowerMatch(Emitter &emit, const Call &call) {
  Warp warp = getWarp(emit, call);
  Value alike = warp.match(call[0]);
  if (call.has("any"))
    return alike;
  Value allAgree = emit.eq(alike, warp.participants());
  return {emit.select(allAgree, alike, 0), allAgree};
}

static Results lowerReduce(Emitter &emit, const Call &call) {
  static constexpr struct {
    StringLiteral name;
    Inst onUnsigned, onSigned = onUnsigned;
  } kReductions[] = {
      {"add", Inst::GroupNonUniformIAdd},
      {"min", Inst::GroupNonUniformUMin, Inst::GroupNonUniformSMin},
      {"max", Inst::GroupNonUniformUMax, Inst::GroupNonUniformSMax},
      {"and", Inst::GroupNonUniformBitwiseAnd},
      {"or", Inst::GroupNonUniformBitwiseOr},
      {"xor", Inst::GroupNonUniformBitwiseXor}};
  const auto &row = *llvm::find_if(
      kReductions, [&](const auto &each) { return call.has(each.name); });
  return getWarp(emit, call)
      .reduce(call.isSigned() ? row.onSigned : row.onUnsigned, call[0]);
}

static Results lowerActiveMask(Emitter &emit, const Call &call) {
  return getWarp(emit, call).participants();
}

static Results lowerElect(Emitter &emit, const Call &call) {
  Warp warp = getWarp(emit, call);
  Value leader = emit.intrinsic("cttz", warp.participants());
  return {leader, emit.eq(leader, warp.lane())};
}

static Results lowerWarpBarrier(Emitter &emit, const Call &call) {
  getWarp(emit, call).barrier();
  return {};
}

//===----------------------------------------------------------------------===//
// Blocks and threads
//===----------------------------------------------------------------------===//

static Results lowerBarrier(Emitter &emit, const Call &call) {
  std::string name = "barrier.cta";
  for (StringRef word : {"sync", "arrive", "red", "popc", "and", "or"})
    if (call.has(word))
      name += ("." + word).str();
  if (call.form->name == "bar" || call.has("aligned"))
    name += ".aligned";
  name += call[1] ? ".count" : ".all";
  SmallVector<Value> operands = call.arguments;
  llvm::erase(operands, Value());
  if (call.resultTypes.empty()) {
    callFrontEnd(emit, name, nullptr, operands);
    return {};
  }
  return callFrontEnd(emit, name, call.resultTypes[0], operands);
}

/// For an instruction that has an intrinsic of the same name.
static Results lowerByFrontEnd(Emitter &emit, const Call &call) {
  callFrontEnd(emit, call.form->name, nullptr, call.arguments);
  return {};
}

static Results lowerTrap(Emitter &emit, const Call &) {
  emit.create<LLVM::Trap>();
  return {};
}

//===----------------------------------------------------------------------===//
// Barriers in memory
//===----------------------------------------------------------------------===//
//
// An mbarrier is two words. The first has the phase in its top bit, and the
// arrivals that the phase still lacks below that. The second has the arrivals
// that each phase needs. The state that an arrival gives is the first word.

constexpr int64_t kPhaseBit = INT32_MIN;

static Value getWord(Emitter &emit, const Call &call, int64_t index) {
  Type shared = LLVM::LLVMPointerType::get(emit.getContext(), kShared);
  return emit.elementAddress(reinterpret(emit, call[0], shared),
                             emit.getI32Type(), emit.word(index));
}

static Value addToWord(Emitter &emit, const Call &call, int64_t index,
                       Value amount) {
  return emit.create<LLVM::AtomicRMWOp>(
      AtomicBinOp::add, getWord(emit, call, index), amount,
      AtomicOrdering::acq_rel, kBlockScope, /*alignment=*/4);
}

static Value loadWord(Emitter &emit, const Call &call, int64_t index) {
  return emit.create<LLVM::LoadOp>(
      emit.getI32Type(), getWord(emit, call, index), /*alignment=*/4,
      /*isVolatile=*/false, /*isNonTemporal=*/false, /*isInvariant=*/false,
      /*isInvariantGroup=*/false, AtomicOrdering::acquire, kBlockScope);
}

static Results lowerInitialize(Emitter &emit, const Call &call) {
  for (int64_t index : {0, 1})
    emit.create<LLVM::StoreOp>(call[1], getWord(emit, call, index),
                               /*alignment=*/4);
  return {};
}

/// The last to arrive starts the next phase. Nobody may arrive for that before.
static Results lowerArrive(Emitter &emit, const Call &call) {
  Value count = call.arguments.size() > 1 && call[1] ? call[1] : emit.word(1);
  if (call.has("arrive_drop"))
    addToWord(emit, call, 1, emit.negate(count));
  Value state = addToWord(emit, call, 0, emit.negate(count));
  emit.ifThen(emit.eq(emit.bitAnd(state, ~kPhaseBit), count), [&] {
    addToWord(emit, call, 0, emit.add(loadWord(emit, call, 1), kPhaseBit));
  });
  return emit.resize(state, 64);
}

/// The thread's copies are complete, so the arrival that this instruction asks
/// for and the one that it makes cancel. It only releases what was copied.
static Results lowerArriveAfterCopies(Emitter &emit, const Call &call) {
  addToWord(emit, call, 0, emit.word(0));
  return {};
}

static Results lowerTestWait(Emitter &emit, const Call &call) {
  // Callers spin on this test. Where threads take turns, they do so at warp
  // ops, so one that waits for no other lane lets the rest of the block run.
  Value self = emit.shl(emit.word(1), Warp{emit, kWarpSize}.lane());
  Warp{emit, kWarpSize, self}.barrier();
  Value phase =
      call.has("parity") ? emit.shl(call[1], 31) : emit.resize(call[1], 32);
  return emit.isNegative(emit.bitXor(loadWord(emit, call, 0), phase));
}

static Results lowerPendingCount(Emitter &emit, const Call &call) {
  return emit.bitAnd(emit.resize(call[0], 32), ~kPhaseBit);
}

ArrayRef<Form> getSynchronizationForms() {
  static constexpr Form kForms[] = {
      {"shfl", "sync up|down|bfly|idx", "b32", "0|p=0www", lowerShuffle},
      {"shfl", "up|down|bfly|idx", "b32", "0|p=0ww", lowerShuffle},
      {"vote", "sync all|any|uni", "pred", "0=pw", lowerVote},
      {"vote", "sync ballot", "b32", "0=pw", lowerVote},
      {"vote", "all|any|uni", "pred", "0=p", lowerVote},
      {"vote", "ballot", "b32", "0=p", lowerVote},
      {"match", "sync any", "b32|b64", "w=0w", lowerMatch},
      {"match", "sync all", "b32|b64", "w|p=0w", lowerMatch},
      {"redux", "sync add|min|max", "Word", "0=0w", lowerReduce},
      {"redux", "sync Logic", "b32", "0=0w", lowerReduce},
      {"activemask", "", "b32", "0=", lowerActiveMask},
      {"elect", "sync", "", "w|p=w", lowerElect},
      {"bar.warp", "sync", "", "=w", lowerWarpBarrier},

      {"bar", "cta? sync", "", "=w?w", lowerBarrier},
      {"bar", "cta? arrive", "", "=ww", lowerBarrier},
      {"bar", "cta? red popc", "u32", "0=w?wp", lowerBarrier},
      {"bar", "cta? red and|or", "pred", "0=w?wp", lowerBarrier},
      {"barrier", "cta? aligned? sync", "", "=w?w", lowerBarrier},
      {"barrier", "cta? aligned? arrive", "", "=ww", lowerBarrier},
      {"barrier", "cta? aligned? red popc", "u32", "0=w?wp", lowerBarrier},
      {"barrier", "cta? aligned? red and|or", "pred", "0=w?wp", lowerBarrier},
      {"exit", "", "", "=", lowerByFrontEnd},
      {"nanosleep", "", "u32", "=0", lowerByFrontEnd},
      {"trap", "", "", "=", lowerTrap},
      // Launches do not overlap, so the one before has always finished.
      {"griddepcontrol", "wait|launch_dependents", "", "=", lowerToNothing},
      // These two only speak to a debugger or a profiler.
      {"brkpt", "", "", "=", lowerToNothing},
      {"pmevent", "mask?", "", "=n", lowerToNothing},

      {"mbarrier", "init Shared?", "b64", "=aw", lowerInitialize},
      {"mbarrier", "inval Shared?", "b64", "=a", lowerToNothing},
      {"mbarrier",
       "arrive|arrive_drop noComplete? release|relaxed? cta? Shared?", "b64",
       "0=a?w", lowerArrive},
      {"mbarrier", "test_wait|try_wait acquire|relaxed? cta? Shared?", "b64",
       "p=al?w", lowerTestWait},
      {"mbarrier", "test_wait|try_wait parity acquire|relaxed? cta? Shared?",
       "b64", "p=aw?w", lowerTestWait},
      {"mbarrier", "pending_count", "b64", "w=0", lowerPendingCount},
      {"cp.async.mbarrier.arrive", "Shared?", "b64", "=a",
       lowerArriveAfterCopies},
      {"cp.async.mbarrier.arrive", "noinc Shared?", "b64", "=a", lowerArrive},
  };
  return kForms;
}

} // namespace mlir::spv::ptx
