//===- Emulation.cpp - Warps through workgroup memory ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each work-item has a few words of scratch memory. At a meeting it writes what
// it offers there, and after a barrier it reads the words of other lanes.
//
// Where warps or lanes take different paths, that barrier cannot stand at the
// meeting. The kernel then runs in rounds, with each meeting as a stop of the
// scheduler. In each round a lane also publishes where it waits, and decides
// from the states of its warp whether to go on:
//
//  - With a mask, it does once the live lanes of the mask wait at ops of the
//    same kind and mask.
//  - Without one, it does if no lane waits at an earlier stop. A stop at the
//    end of each loop keeps lanes from getting a turn ahead of the others.
//  - After a round in which the warp stood still, the earliest lanes without a
//    mask go on, since a mask may be waiting for them. If there are none, the
//    mask names lanes that will never come, and the earliest go on anyway.
//
//===----------------------------------------------------------------------===//

#include "BlockOrder.h"
#include "Paths.h"
#include "SpvDialect/Kernel/Rewrite/WorkItems.h"
#include "SpvDialect/Transforms/Common/Scheduler.h"

namespace mlir::spv::warps {

//===----------------------------------------------------------------------===//
// Scratch memory
//===----------------------------------------------------------------------===//

namespace {
/// The scratch memory of a work-item's warp.
class Scratch {
public:
  /// Emits what it needs at the start of the kernel.
  Scratch(const WarpKernel &kernel, unsigned words, ScratchMaker makeScratch);

  /// A lane that the warp lacks stands for the group's last work-item.
  Value getAddress(Emitter &emit, Value lane, unsigned word) const;
  Value load(Emitter &emit, Value lane, unsigned word) const {
    return emit.create<LLVM::LoadOp>(emit.getI32Type(),
                                     getAddress(emit, lane, word));
  }
  /// Writes this work-item's own words.
  void store(Emitter &emit, ValueRange values) const;
  /// The results of `meeting`, whose words lie from `firstWord` on.
  SmallVector<Value> emitResults(Emitter &emit, const Meeting &meeting,
                                 Value participants, unsigned firstWord) const;

  Value ownLane;
  /// The set of lanes that the warp has.
  Value existing;

private:
  unsigned stride;
  Value memory, firstItem, lastItem;
};
} // namespace

Scratch::Scratch(const WarpKernel &kernel, unsigned words,
                 ScratchMaker makeScratch)
    : stride(words) {
  LLVM::LLVMFuncOp function = kernel.function;
  Emitter emit(&function.front().front());
  auto [index, count] =
      emitGroupPosition(emit, kernel.layout.getPointerWidth());
  ownLane = emit.bitAnd(index, kernel.warpSize - 1);
  firstItem = emit.sub(index, ownLane);
  lastItem = emit.sub(count, 1);
  IntegerType type = Warp{emit, kernel.warpSize}.getMaskType();
  Value laneCount =
      emit.pick(Predicate::ult, emit.sub(count, firstItem), kernel.warpSize);
  Value absent = emit.sub(emit.word(type.getWidth()), laneCount);
  existing =
      emit.lshr(emit.constant(type, -1), emit.resize(absent, type.getWidth()));
  if (words)
    memory = emit.addressOf(makeScratch(words));
}

Value Scratch::getAddress(Emitter &emit, Value lane, unsigned word) const {
  Value item = emit.add(firstItem, lane);
  if (lane != ownLane)
    item = emit.pick(Predicate::ult, item, lastItem);
  return emit.elementAddress(memory, emit.getI32Type(),
                             emit.add(emit.mul(item, stride), word));
}

void Scratch::store(Emitter &emit, ValueRange values) const {
  for (auto [word, value] : llvm::enumerate(values))
    emit.create<LLVM::StoreOp>(value, getAddress(emit, ownLane, word));
}

SmallVector<Value> Scratch::emitResults(Emitter &emit, const Meeting &meeting,
                                        Value participants,
                                        unsigned firstWord) const {
  return meeting.emitResults(
      emit, participants, [&](unsigned word, Value lane) {
        Value value = load(emit, lane, firstWord + word);
        // Zero keeps what an earlier meeting has left out of the results.
        return isa<spvk::WarpExchangeOp>(meeting.op)
                   ? emit.select(hasLane(emit, participants, lane), value, 0)
                   : value;
      });
}

static bool ordersBuffers(const Meeting &meeting) {
  auto barrier = dyn_cast<spvk::WarpBarrierOp>(meeting.op);
  return barrier && !barrier.getWorkgroupOnly();
}

//===----------------------------------------------------------------------===//
// In place
//===----------------------------------------------------------------------===//

/// The first lane of each 32 collects their votes in its word.
static Value emitBallot(Emitter &emit, const Scratch &scratch, Value vote) {
  scratch.store(emit, emit.word(0));
  emitBarrier(emit);
  emit.create<LLVM::AtomicRMWOp>(
      LLVM::AtomicBinOp::_or,
      scratch.getAddress(emit, emit.bitAnd(scratch.ownLane, 32), 0),
      emit.shl(emit.resize(vote, 32), emit.bitAnd(scratch.ownLane, 31)),
      LLVM::AtomicOrdering::monotonic, "workgroup");
  emitBarrier(emit);
  Value votes = scratch.load(emit, emit.word(0), 0);
  if (getWidth(scratch.existing) == 64) {
    Value upper = emit.resize(scratch.load(emit, emit.word(32), 0), 64);
    votes = emit.bitOr(emit.resize(votes, 64), emit.shl(upper, 32));
  }
  emitBarrier(emit);
  return votes;
}

void emulateInPlace(const WarpKernel &kernel, ScratchMaker makeScratch) {
  SmallVector<Meeting> meetings = findMeetings(kernel.function);
  auto needsVotes = [](const Meeting &meeting) {
    return isa<spvk::WarpBallotOp>(meeting.op) &&
           getConstant(meeting.op->getOperand(0)) != 1;
  };
  unsigned words = llvm::any_of(meetings, needsVotes);
  for (const Meeting &meeting : meetings)
    words = std::max(words, meeting.countWords());
  Scratch scratch(kernel, words, makeScratch);

  for (const Meeting &old : meetings) {
    // The mask may have been the result of an earlier meeting.
    Meeting meeting = *Meeting::get(old.op);
    Emitter emit(meeting.op);
    Value participants = scratch.existing;
    if (meeting.mask)
      participants = emit.bitAnd(participants, meeting.mask);
    SmallVector<Value> results;
    if (needsVotes(meeting)) {
      Value votes = emitBallot(emit, scratch, meeting.op->getOperand(0));
      results = {emit.bitAnd(votes, participants)};
    } else if (isa<spvk::WarpBallotOp>(meeting.op)) {
      results = {participants};
    } else if (isa<spvk::WarpBarrierOp>(meeting.op)) {
      emitBarrier(emit, ordersBuffers(meeting));
    } else {
      scratch.store(emit, meeting.emitWords(emit));
      emitBarrier(emit);
      results = scratch.emitResults(emit, meeting, participants, 0);
      emitBarrier(emit);
    }
    meeting.replace(results);
  }
}

//===----------------------------------------------------------------------===//
// In rounds
//===----------------------------------------------------------------------===//

// The fields of a lane's state. Its kind is 0 unless it waits with a mask.
constexpr int64_t kVotes = 1, kHasRun = 2, kIsLive = 4;
constexpr int64_t kKindShift = 3, kKind = 31 << kKindShift;
constexpr int64_t kRankShift = 8, kRank = -(1 << kRankShift);

namespace {
/// A private variable, which starts as zero.
struct Variable {
  Variable(Emitter &emit, Type type)
      : type(type), address(emit.allocate(type)) {
    set(emit, emit.zero(type));
  }
  Value get(Emitter &emit) const {
    return emit.create<LLVM::LoadOp>(type, address);
  }
  void set(Emitter &emit, Value value) const {
    emit.create<LLVM::StoreOp>(value, address);
  }

  Type type;
  Value address;
};

/// How the meetings of a kernel use a lane's scratch memory. That has its
/// state, then its mask unless all masks are full, and then the words that it
/// offers.
struct Format {
  explicit Format(ArrayRef<Meeting> meetings) {
    for (const Meeting &meeting : meetings) {
      hasMasks |= bool(meeting.mask);
      if (meeting.mask && !meeting.hasFullMask())
        maskWords = getWidth(meeting.mask) / 32;
      dataWords = std::max(dataWords, meeting.countWords());
    }
  }

  bool hasMasks = false;
  unsigned maskWords = 0, dataWords = 0;
};

class Rounds : public Stops {
public:
  Rounds(const WarpKernel &kernel, Format format, ScratchMaker makeScratch,
         Emitter &emit);

  void addStop(Emitter &emit, Value state);
  void addMeeting(const Meeting &meeting);

  void publish(Emitter &emit, Value rank, Value isLive, Value hasRun) override;
  Value mayResume(Emitter &emit, Value rank) override;

private:
  unsigned size;
  Format format;
  Scratch scratch;
  /// What a lane brings to a stop. The state has only its kind and vote.
  Variable state, mask;
  SmallVector<Variable> words;
  /// What it takes from there.
  Variable participants, votes;
};
} // namespace

Rounds::Rounds(const WarpKernel &kernel, Format format,
               ScratchMaker makeScratch, Emitter &emit)
    : size(kernel.warpSize), format(format),
      scratch(kernel, 1 + format.maskWords + format.dataWords, makeScratch),
      state(emit, emit.getI32Type()), mask(emit, scratch.existing.getType()),
      participants(emit, mask.type), votes(emit, mask.type) {
  while (words.size() < format.dataWords)
    words.emplace_back(emit, emit.getI32Type());
}

void Rounds::addStop(Emitter &emit, Value ownState) {
  state.set(emit, ownState);
  markers.push_back(
      emit.create<spvk::WarpBarrierOp>(size, /*workgroup_only=*/true, Value()));
}

void Rounds::addMeeting(const Meeting &meeting) {
  Emitter emit(meeting.op);
  orderBuffers |= ordersBuffers(meeting);
  for (auto [variable, word] : llvm::zip(words, meeting.emitWords(emit)))
    variable.set(emit, word);
  if (format.maskWords)
    mask.set(emit, meeting.mask ? meeting.mask : emit.zero(mask.type));
  Value ownState =
      emit.word(meeting.mask ? int64_t{meeting.getKind()} << kKindShift : 0);
  bool isBallot = isa<spvk::WarpBallotOp>(meeting.op);
  if (isBallot)
    ownState = emit.bitOr(ownState, emit.resize(meeting.op->getOperand(0), 32));
  addStop(emit, ownState);

  SmallVector<Value> results;
  if (isBallot)
    results = {votes.get(emit)};
  else if (meeting.countWords())
    results = scratch.emitResults(emit, meeting, participants.get(emit),
                                  1 + format.maskWords);
  meeting.replace(results);
}

void Rounds::publish(Emitter &emit, Value rank, Value isLive, Value hasRun) {
  Value own = emit.select(emit.eq(rank, 0), 0, state.get(emit));
  own = emit.bitOr(own, emit.shl(rank, kRankShift));
  own = emit.bitOr(own, emit.mul(emit.resize(isLive, 32), kIsLive));
  own = emit.bitOr(own, emit.mul(emit.resize(hasRun, 32), kHasRun));
  SmallVector<Value> all = {own};
  for (unsigned word : llvm::seq(format.maskWords))
    all.push_back(emit.resize(emit.lshr(mask.get(emit), 32 * word), 32));
  for (const Variable &word : words)
    all.push_back(word.get(emit));
  scratch.store(emit, all);
}

Value Rounds::mayResume(Emitter &emit, Value rank) {
  auto has = [&](Value bits, int64_t field) {
    return emit.ne(emit.bitAnd(bits, field), 0);
  };
  Value own = scratch.load(emit, scratch.ownLane, 0);
  Value isMasked = has(own, kKind);
  Value compared = emit.select(isMasked, emit.word(kKind), kRank);
  SmallVector<Value> ownMask;
  for (unsigned word : llvm::seq(format.maskWords))
    ownMask.push_back(scratch.load(emit, scratch.ownLane, 1 + word));

  Value none = emit.zero(mask.type), peers = none, live = none, yes = none;
  Value earliest = emit.word(0), earliestUnmasked = earliest, anyState = own;
  for (unsigned number : llvm::seq(size)) {
    Value lane = emit.word(number), other = scratch.load(emit, lane, 0);
    auto addIf = [&](Value &lanes, Value condition) {
      APInt bit = APInt::getOneBitSet(getWidth(none), number);
      lanes = emit.bitOr(lanes, emit.select(condition, bit, none));
    };
    Value difference = emit.bitAnd(emit.bitXor(other, own), compared);
    for (auto [word, part] : llvm::enumerate(ownMask)) {
      Value unequal = emit.bitXor(scratch.load(emit, lane, 1 + word), part);
      difference = emit.bitOr(difference, emit.select(isMasked, unequal, 0));
    }
    addIf(peers, emit.eq(difference, 0));
    addIf(yes, has(other, kVotes));
    earliest = emit.pick(Predicate::ugt, earliest, other);
    if (!format.hasMasks)
      continue;
    addIf(live, has(other, kIsLive));
    earliestUnmasked = emit.pick(Predicate::ugt, earliestUnmasked,
                                 emit.select(has(other, kKind), 0, other));
    anyState = emit.bitOr(anyState, other);
  }

  Value wanted = scratch.existing;
  if (format.maskWords)
    wanted = emit.select(isMasked, emit.bitAnd(wanted, mask.get(emit)), wanted);
  peers = emit.bitAnd(peers, wanted);
  participants.set(emit, peers);
  votes.set(emit, emit.bitAnd(yes, peers));
  earliest = emit.lshr(earliest, kRankShift);
  if (!format.hasMasks)
    return emit.eq(rank, earliest);

  Value isReady =
      emit.select(isMasked, emit.eq(emit.bitAnd(live, wanted), peers),
                  emit.eq(rank, earliest));
  earliestUnmasked = emit.lshr(earliestUnmasked, kRankShift);
  Value breaksStandstill =
      emit.eq(rank, emit.select(emit.eq(earliestUnmasked, 0), earliest,
                                earliestUnmasked));
  return emit.select(has(anyState, kHasRun), isReady, breaksStandstill);
}

LogicalResult emulateInRounds(const WarpKernel &kernel,
                              ScratchMaker makeScratch) {
  LLVM::LLVMFuncOp function = kernel.function;
  BlockOrder order(function);
  Emitter emit(&function.front().front());
  Rounds rounds(kernel, Format(findMeetings(function)), makeScratch, emit);

  DenseSet<CFGLoop *> inLockstep;
  for (auto [block, loop] : order.getSteps()) {
    if (block) {
      for (Operation &op : llvm::make_early_inc_range(*block)) {
        std::optional<Meeting> meeting = Meeting::get(&op);
        if (meeting && !meeting->mask)
          inLockstep.insert(order.getLoop(block));
        if (meeting)
          rounds.addMeeting(*meeting);
      }
    } else if (inLockstep.contains(loop)) {
      inLockstep.insert(loop->getParentLoop());
      Block *latch = addLatch(*loop);
      emit.setInsertionPointToEnd(latch);
      rounds.addStop(emit, emit.word(0));
      emit.create<LLVM::BrOp>(latch->getArguments(), loop->getHeader());
    }
  }
  return scheduleMeetings(function, !kernel.target.isVulkan(), kernel.helpers,
                          kernel.layout, &rounds);
}

} // namespace mlir::spv::warps
