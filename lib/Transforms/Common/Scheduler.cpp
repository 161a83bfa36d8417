//===- Scheduler.cpp - Runs a kernel as a loop around a barrier -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every work-item of a group must reach a barrier, so one that is done cannot
// just return. Nor can it follow the others to their next barrier, since the
// way there may depend on values that it never computed. So the kernel is cut
// at its "meetings", the barriers and group operations, and becomes one loop
// around a single barrier:
//
//   loop:
//     if (resumes)                        // The rest keep waiting.
//       place = run from `place` to the next meeting, or to the end
//     chosen = the greatest `place` in the group    // This takes the barrier.
//     if (chosen == kFinished) return
//     perform the group operation `chosen`, if it is one
//     resumes = place == chosen, or both are barriers
//
// A work-item that has trapped or returned stays in the loop with the place
// kFinished, and gives each group operation a value that changes nothing.
//
// A caller's stops are the greatest places, so the group meets only once no
// work-item waits at a stop.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Transforms/Common/Scheduler.h"

#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Kernel/Analysis/Allocas.h"
#include "SpvDialect/Kernel/IR/Legality.h"
#include "SpvDialect/Kernel/Rewrite/Reductions.h"
#include "SpvDialect/Kernel/Rewrite/Simplify.h"
#include "SpvDialect/Kernel/Rewrite/WorkItems.h"
#include "mlir/IR/Dominance.h"

namespace mlir::spv {

using Call = spvk::InstOp;

constexpr int32_t kFinished = 0;
/// A loop may wait for a value that only a trapped work-item would have stored.
/// So a group ends after this many meetings without one of its members.
constexpr int64_t kMaxMeetingsAfterTrap = 16384;
/// Rounds take turns on this many words, so that one barrier is enough: while a
/// round writes its word, the last round's is still read and the next one's is
/// cleared. As many words again tell whether a work-item has trapped.
constexpr int64_t kMailboxes = 3;
/// Turning a variable back into values takes an operand for each place. Past
/// this many operands the variables stay in memory, which keeps the size
/// linear.
constexpr size_t kMaxPhiOperands = 1 << 14;

//===----------------------------------------------------------------------===//
// Meetings
//===----------------------------------------------------------------------===//

bool isInSubgroup(Call meeting) {
  std::optional<APInt> scope = getConstant(meeting.getArgs()[0]);
  return scope && *scope == llvm::to_underlying(Scope::Subgroup);
}

bool isMeeting(Operation *op, bool subgroupsMeet) {
  const InstInfo &info = getInfo(getInst(op));
  if (!info.is(InstInfo::Group) && info.inst != Inst::ControlBarrier)
    return false;
  if (op->getNumOperands() == 0 ||
      (!subgroupsMeet && isInSubgroup(cast<Call>(op))))
    return false;
  // OpenCL drivers for CPUs build a shuffle from barriers.
  return !info.is(InstInfo::Subgroup) || info.is(InstInfo::Shuffle);
}

/// The value that leaves a reduction or a scan as it is, or null if `meeting`
/// is neither.
static Value emitIdentity(Emitter &emit, Call meeting) {
  const Reduction *reduction = findReduction(meeting.getInst());
  Type type = meeting.getArgs().back().getType();
  Type scalar = getElementTypeOrSelf(type);
  if (!reduction || !scalar.isIntOrFloat() ||
      reduction->takesFloats != isa<FloatType>(scalar))
    return nullptr;
  return reduction->emitIdentity(emit, type);
}

SmallVector<Block *> endBlocksAtTraps(LLVM::LLVMFuncOp kernel) {
  SmallVector<Operation *> traps =
      llvm::filter_to_vector(llvm::make_pointer_range(kernel.getOps()), isTrap);
  for (Operation *trap : llvm::reverse(traps)) {
    Block *block = trap->getBlock();
    block->splitBlock(trap->getNextNode());
    OpBuilder builder = OpBuilder::atBlockEnd(block);
    LLVM::UnreachableOp::create(builder, trap->getLoc());
  }
  return getLiveBlocks(kernel);
}

Block *addLatch(CFGLoop &loop) {
  Block *header = loop.getHeader();
  Block *latch = &header->getParent()->emplaceBlock();
  for (BlockArgument phi : header->getArguments())
    latch->addArgument(phi.getType(), phi.getLoc());
  for (BlockOperand &edge : llvm::make_early_inc_range(header->getUses()))
    if (loop.contains(edge.getOwner()->getBlock()))
      edge.set(latch);
  return latch;
}

//===----------------------------------------------------------------------===//
// The loop
//===----------------------------------------------------------------------===//

namespace {
class Scheduler {
public:
  Scheduler(LLVM::LLVMFuncOp kernel, Helpers &helpers, LLVMLayout &layout,
            Stops *stops)
      : kernel(kernel), helpers(helpers), layout(layout), stops(stops),
        emit(&kernel.front().front(), helpers), builder(emit),
        word(builder.getI32Type()), entry(&kernel.front()) {}

  void run(bool subgroupsMeet);

private:
  Block *addBlock(size_t words);
  /// Numbers a place from which a work-item can resume.
  Value addPlace(Block *target);
  Value getMailbox(Value index);

  void numberPlaces(ArrayRef<Block *> blocks, bool subgroupsMeet);
  void splitEntry(ArrayRef<Block *> blocks);
  void cutLoops();
  void cutExits(ArrayRef<Block *> blocks);
  void cutMeetings();
  void emitLoop();
  void emitVote(Value place, Value hasTrapped, Value mailbox);
  void emitBarrier();
  void emitOperation(Call meeting, Value isWaiting, Value hasLostMember);
  bool standIn(Call meeting, Value isWaiting);
  void keepValuesInVariables();

  LLVM::LLVMFuncOp kernel;
  Helpers &helpers;
  LLVMLayout &layout;
  Stops *stops;
  /// The place of each is its index plus one. The last has the first turn.
  SmallVector<Call> meetings;
  /// So many of the first meetings are barriers of the whole group.
  int64_t barrierCount = 0;
  /// The meetings and the stops with their places. Within a block, they are
  /// listed backwards.
  llvm::MapVector<Operation *, int64_t> places;
  Emitter emit;
  OpBuilder &builder;
  Type word;
  LLVM::GlobalOp mailboxes;

  /// The part of the kernel before the loop, and the first part in it.
  Block *entry, *start = nullptr;
  /// Takes a place, and goes there.
  Block *dispatch = nullptr;
  /// Takes the place where the work-item waits, and whether it has trapped.
  Block *gather = nullptr;
  Block *exit = nullptr;
  /// By place, starting with place 1.
  SmallVector<Block *> targets;
  DenseMap<Operation *, Value> resultVariables;
};
} // namespace

Block *Scheduler::addBlock(size_t words) {
  return builder.createBlock(&kernel.getBody(), kernel.getBody().end(),
                             SmallVector<Type>(words, word),
                             SmallVector<Location>(words, kernel.getLoc()));
}

Value Scheduler::addPlace(Block *target) {
  targets.push_back(target);
  return emit.constant(word, static_cast<int64_t>(targets.size()));
}

Value Scheduler::getMailbox(Value index) {
  return emit.elementAddress(emit.addressOf(mailboxes), word, index);
}

void Scheduler::numberPlaces(ArrayRef<Block *> blocks, bool subgroupsMeet) {
  DenseSet<Operation *> markers;
  if (stops)
    markers.insert_range(stops->markers);
  // Subgroups finish their own operations before the group meets. Among equals
  // the earliest goes first, so that work-items which fell behind catch up.
  SmallVector<Call> operations, inSubgroups;
  for (Block *block : llvm::reverse(blocks)) {
    for (Operation &op : llvm::reverse(*block)) {
      if (markers.contains(&op))
        places[&op];
      if (!isMeeting(&op, subgroupsMeet))
        continue;
      places[&op];
      auto meeting = cast<Call>(op);
      (isInSubgroup(meeting)                       ? inSubgroups
       : meeting.getInst() == Inst::ControlBarrier ? meetings
                                                   : operations)
          .push_back(meeting);
    }
  }
  barrierCount = static_cast<int64_t>(meetings.size());
  meetings.append(operations);
  meetings.append(inSubgroups);
  int64_t place = kFinished;
  for (Call meeting : meetings)
    places[meeting] = ++place;
  if (stops)
    for (Operation *marker : llvm::reverse(stops->markers))
      places[marker] = ++place;
  targets.resize(places.size());
}

/// Whether `op` gives a constant or an address, which may be made earlier.
static bool canRunFirst(Operation *op) {
  if (auto call = dyn_cast<Call>(op))
    return call.getInfo().form == Form::Symbol;
  return isa<LLVM::ConstantOp, LLVM::ZeroOp, LLVM::UndefOp, LLVM::PoisonOp,
             LLVM::AddressOfOp, LLVM::AllocaOp, LLVM::GEPOp,
             LLVM::AddrSpaceCastOp, spvk::SpecConstantOp>(op);
}

/// What every work-item does first stays before the loop. Constants and
/// variables join it there.
void Scheduler::splitEntry(ArrayRef<Block *> blocks) {
  Operation *first = entry->getTerminator();
  for (Operation *meeting : places.keys())
    if (meeting->getBlock() == entry && meeting->isBeforeInBlock(first))
      first = meeting;
  start = entry->splitBlock(first);
  SmallVector<Block *> rest(blocks);
  rest[0] = start;
  for (Block *block : rest)
    for (Operation &op : llvm::make_early_inc_range(*block))
      if (canRunFirst(&op) && llvm::all_of(op.getOperands(), [&](Value value) {
            return value.getParentBlock() == entry;
          }))
        op.moveBefore(entry, entry->end());
  builder.setInsertionPointToEnd(entry);
  emit.create<LLVM::BrOp>(start);
}

/// A loop with a meeting gets a second entry where work-items resume. It stays
/// reducible if its back edges go through the dispatch too.
void Scheduler::cutLoops() {
  DominanceInfo dominance;
  CFGLoopInfo loops(dominance.getDomTree(&kernel.getBody()));
  SetVector<CFGLoop *> cut;
  for (Operation *meeting : places.keys())
    for (CFGLoop *loop = loops.getLoopFor(meeting->getBlock());
         loop && cut.insert(loop);)
      loop = loop->getParentLoop();

  for (CFGLoop *loop : cut) {
    Block *leave = addLatch(*loop), *resume = addBlock(0);
    emit.create<LLVM::BrOp>(leave->getArguments(), loop->getHeader());
    builder.setInsertionPointToEnd(leave);
    emit.create<LLVM::BrOp>(addPlace(resume), dispatch);
  }
}

void Scheduler::cutExits(ArrayRef<Block *> blocks) {
  for (Block *block : blocks) {
    if (block->getNumSuccessors())
      continue;
    Operation *last = block->getTerminator()->getPrevNode();
    bool traps = last && isTrap(last);
    if (traps)
      last->erase();
    block->getTerminator()->erase();
    builder.setInsertionPointToEnd(block);
    emit.create<LLVM::BrOp>(
        ValueRange{emit.constant(word, kFinished), emit.constant(word, traps)},
        gather);
  }
}

/// Leaves each meeting at the start of the block where work-items resume.
void Scheduler::cutMeetings() {
  // Splitting a block moves all that follows, so going backwards is linear.
  for (auto [meeting, place] : places) {
    Block *block = meeting->getBlock();
    targets[place - 1] = block->splitBlock(meeting);
    builder.setInsertionPointToEnd(block);
    emit.create<LLVM::BrOp>(
        ValueRange{emit.constant(word, place), emit.zero(word)}, gather);
    if (!meeting->getNumResults())
      continue;
    Value result = meeting->getResult(0);
    Value variable = resultVariables[meeting] = emit.allocate(result.getType());
    builder.setInsertionPointAfter(meeting);
    result.replaceAllUsesWith(
        emit.create<LLVM::LoadOp>(result.getType(), variable));
  }
}

/// The loop's barrier orders whatever any of the kernel's barriers does.
void Scheduler::emitBarrier() {
  constexpr MemorySemantics kAllMemory =
      MemorySemantics::WorkgroupMemory | MemorySemantics::CrossWorkgroupMemory |
      MemorySemantics::UniformMemory | MemorySemantics::ImageMemory;
  MemorySemantics semantics = MemorySemantics::SequentiallyConsistent |
                              MemorySemantics::WorkgroupMemory;
  if (stops && stops->orderBuffers)
    semantics = semantics | MemorySemantics::CrossWorkgroupMemory;
  Scope scope = Scope::Workgroup;
  for (Call meeting : meetings) {
    if (getInst(meeting) != Inst::ControlBarrier)
      continue;
    std::optional<APInt> ownScope = getConstant(meeting.getArgs()[1]);
    std::optional<APInt> own = getConstant(meeting.getArgs()[2]);
    // A wider scope has a smaller number.
    scope = std::min(scope, ownScope ? Scope(ownScope->getLimitedValue())
                                     : Scope::Device);
    semantics =
        semantics | (own ? MemorySemantics(own->getLimitedValue()) & kAllMemory
                         : kAllMemory ^ MemorySemantics::UniformMemory);
  }
  emit.instruction(
      Inst::ControlBarrier, nullptr,
      {emit.word(Scope::Workgroup), emit.word(scope), emit.word(semantics)});
}

/// Gives `meeting` harmless operands in the work-items that do not wait at it.
/// Fails if they would need an operand that only the others have.
bool Scheduler::standIn(Call meeting, Value isWaiting) {
  MutableArrayRef<OpOperand> operands = meeting->getOpOperands();
  SmallVector<Value> standIns(operands.size());
  if (isInFamily(meeting, InstInfo::Shuffle) ||
      getInst(meeting) == Inst::GroupBroadcast) {
    for (OpOperand &operand : operands.drop_front().take_front(
             isInFamily(meeting, InstInfo::Shuffle) ? 2 : 1))
      standIns[operand.getOperandNumber()] = emit.zero(operand.get().getType());
  } else if (Value identity = emitIdentity(emit, meeting)) {
    standIns.back() = identity;
  } else {
    return false;
  }
  for (auto [operand, value] : llvm::zip_equal(operands, standIns))
    if (!value && operand.get().getParentBlock() != entry)
      return false;
  for (auto [operand, value] : llvm::zip_equal(operands, standIns))
    if (value)
      operand.set(emit.create<LLVM::SelectOp>(isWaiting, operand.get(), value));
  return true;
}

void Scheduler::emitOperation(Call meeting, Value isWaiting,
                              Value hasLostMember) {
  auto perform = [&] {
    meeting->moveBefore(builder.getInsertionBlock(),
                        builder.getInsertionPoint());
    if (Value variable = resultVariables.lookup(meeting))
      emit.create<LLVM::StoreOp>(meeting.getResult(), variable);
  };
  if (standIn(meeting, isWaiting))
    return perform();
  Block *test = builder.getInsertionBlock(), *complete = addBlock(0);
  builder.setInsertionPointToEnd(test);
  emit.create<LLVM::CondBrOp>(hasLostMember, exit, complete);
  builder.setInsertionPointToEnd(complete);
  if (isInSubgroup(meeting))
    return emit.ifThen(isWaiting, perform);
  perform();
}

/// Tells the group where a work-item waits, or that it has trapped.
void Scheduler::emitVote(Value place, Value hasTrapped, Value mailbox) {
  Value address =
      getMailbox(emit.add(emit.mul(hasTrapped, kMailboxes), mailbox));
  Value vote = emit.bitOr(place, hasTrapped);
  if (static_cast<int64_t>(places.size()) > barrierCount) {
    emit.create<LLVM::AtomicRMWOp>(LLVM::AtomicBinOp::umax, address, vote,
                                   LLVM::AtomicOrdering::monotonic,
                                   "workgroup");
    return;
  }
  // One barrier stands for all, and a GPU serves a whole warp's stores at once.
  emit.ifThen(emit.ne(vote, 0), [&] {
    emit.create<LLVM::StoreOp>(
        emit.word(1), address, /*alignment=*/4, /*isVolatile=*/false,
        /*isNonTemporal=*/false, /*isInvariantGroup=*/false,
        LLVM::AtomicOrdering::monotonic, "workgroup");
  });
}

void Scheduler::emitLoop() {
  entry->getTerminator()->erase();
  builder.setInsertionPointToEnd(entry);
  Value isLeader =
      emit.eq(emitGroupPosition(emit, layout.getPointerWidth()).index, 0);
  Value zero = emit.zero(word), first = addPlace(start);
  emit.ifThen(isLeader, [&] {
    for (int64_t index = 0; index < 2 * kMailboxes; ++index)
      emit.create<LLVM::StoreOp>(zero, getMailbox(emit.constant(word, index)));
  });
  spv::emitBarrier(emit);
  Block *before = builder.getInsertionBlock(), *header = addBlock(4);
  Value mailbox = header->getArgument(2),
        roundsAfterTrap = header->getArgument(3),
        hasRun = header->addArgument(builder.getI1Type(), kernel.getLoc());
  emit.create<LLVM::CondBrOp>(hasRun, dispatch, header->getArgument(0), gather,
                              header->getArguments().take_front(2));
  builder.setInsertionPointToEnd(before);
  emit.create<LLVM::BrOp>(
      ValueRange{first, zero, zero, zero, emit.constant(hasRun.getType(), -1)},
      header);

  auto emitSwitch = [&](Value place, Block *otherwise,
                        ArrayRef<int32_t> numbers, ArrayRef<Block *> blocks) {
    emit.create<LLVM::SwitchOp>(place, otherwise, ValueRange(), numbers, blocks,
                                SmallVector<ValueRange>(blocks.size()));
  };
  builder.setInsertionPointToEnd(dispatch);
  emitSwitch(dispatch->getArgument(0), start,
             llvm::to_vector(
                 llvm::seq<int32_t>(1, static_cast<int32_t>(targets.size()))),
             ArrayRef(targets).drop_back());

  builder.setInsertionPointToEnd(gather);
  Value place = gather->getArgument(0), hasTrapped = gather->getArgument(1);
  Value rank;
  if (stops) {
    auto lastMeeting = static_cast<int64_t>(meetings.size());
    rank = emit.sub(emit.pick(Predicate::ugt, place, lastMeeting), lastMeeting);
    // Others may still be reading what the last round published.
    spv::emitBarrier(emit);
    stops->publish(emit, rank, emit.ne(place, kFinished), hasRun);
  }
  emitVote(place, hasTrapped, mailbox);
  Value nextMailbox =
      emit.select(emit.eq(mailbox, kMailboxes - 1), 0, emit.add(mailbox, 1));
  emit.ifThen(isLeader, [&] {
    emit.create<LLVM::StoreOp>(zero, getMailbox(nextMailbox));
  });
  emitBarrier();
  Value chosen = emit.create<LLVM::LoadOp>(word, getMailbox(mailbox));
  Value lost = emit.create<LLVM::LoadOp>(
      word, getMailbox(emit.add(mailbox, kMailboxes)));
  roundsAfterTrap = emit.add(roundsAfterTrap, lost);
  Value isDone = emit.bitOr(emit.eq(chosen, kFinished),
                            emit.ugt(roundsAfterTrap, kMaxMeetingsAfterTrap));
  Value resumes =
      emit.select(emit.ugt(chosen, barrierCount), emit.eq(place, chosen),
                  emit.ne(place, kFinished));
  if (stops)
    resumes = emit.ifThen(emit.ne(rank, 0), resumes, [&] {
      return SmallVector<Value>{stops->mayResume(emit, rank)};
    })[0];
  Block *decide = builder.getInsertionBlock(), *latch = addBlock(0);
  emit.create<LLVM::BrOp>(
      ValueRange{place, hasTrapped, nextMailbox, roundsAfterTrap, resumes},
      header);

  SmallVector<int32_t> numbers;
  SmallVector<Block *> operations;
  for (auto [index, meeting] : llvm::enumerate(meetings)) {
    if (getInst(meeting) == Inst::ControlBarrier) {
      meeting.erase();
      continue;
    }
    numbers.push_back(static_cast<int32_t>(index + 1));
    operations.push_back(addBlock(0));
    emitOperation(meeting, emit.eq(place, chosen), emit.ne(lost, 0));
    emit.create<LLVM::BrOp>(latch);
  }
  Block *goOn = latch;
  if (!operations.empty()) {
    goOn = addBlock(0);
    emitSwitch(chosen, latch, numbers, operations);
  }
  builder.setInsertionPointToEnd(decide);
  emit.create<LLVM::CondBrOp>(isDone, exit, goOn);
}

/// Whether `op` only describes its operand, and can be dropped.
static bool isMarker(Operation *op) {
  return isa<spvk::UseTokenOp, LLVM::DbgValueOp, LLVM::DbgDeclareOp>(op);
}

/// A value that lives across a meeting no longer dominates its uses.
void Scheduler::keepValuesInVariables() {
  DominanceInfo dominance;
  SmallVector<Value> values;
  for (Block &block : llvm::drop_begin(kernel.getBody())) {
    llvm::append_range(values, block.getArguments());
    for (Operation &op : block)
      llvm::append_range(values, op.getResults());
  }
  size_t phiOperands = 0;
  for (Value value : values) {
    Value variable;
    for (OpOperand &use : llvm::make_early_inc_range(value.getUses())) {
      Operation *user = use.getOwner();
      if (dominance.dominates(value.getParentBlock(), user->getBlock()))
        continue;
      if (isMarker(user)) {
        user->erase();
        continue;
      }
      if (!variable)
        variable = emit.allocate(value.getType());
      builder.setInsertionPoint(user);
      use.set(emit.create<LLVM::LoadOp>(value.getType(), variable));
    }
    if (variable) {
      builder.setInsertionPointAfterValue(value);
      phiOperands += targets.size();
      // Vulkan cannot keep an image or a sampler in memory.
      bool staysInMemory = phiOperands > kMaxPhiOperands &&
                           !isa<LLVM::LLVMTargetExtType>(value.getType());
      emit.create<LLVM::StoreOp>(value, variable, /*alignment=*/0,
                                 /*isVolatile=*/staysInMemory);
    }
  }
}

void Scheduler::run(bool subgroupsMeet) {
  SmallVector<Block *> blocks = getLiveBlocks(kernel);
  numberPlaces(blocks, subgroupsMeet);
  mailboxes = helpers.addGlobal(kernel.getSymName() + ".mailboxes",
                                LLVM::LLVMArrayType::get(word, 2 * kMailboxes),
                                kLocalSpace);
  splitEntry(blocks);
  dispatch = addBlock(1);
  gather = addBlock(2);
  exit = addBlock(0);
  emit.create<LLVM::ReturnOp>(ValueRange());
  cutLoops();
  cutExits(blocks);
  cutMeetings();
  emitLoop();
  if (stops)
    for (Operation *marker : stops->markers)
      marker->erase();
  keepValuesInVariables();
}

LogicalResult scheduleMeetings(LLVM::LLVMFuncOp kernel, bool subgroupsMeet,
                               Helpers &helpers, LLVMLayout &layout,
                               Stops *stops) {
  // The check needs the loops as they were written.
  if (failed(checkAllocasInLoops(kernel, helpers.getSymbols())))
    return failure();
  Scheduler(kernel, helpers, layout, stops).run(subgroupsMeet);
  return success();
}

} // namespace mlir::spv
