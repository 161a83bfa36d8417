//===- Words.cpp - Warp ops as exchanges of words -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Words.h"

#include "SpvDialect/Kernel/Rewrite/Reductions.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::spv::warps {

//===----------------------------------------------------------------------===//
// Values as words
//===----------------------------------------------------------------------===//

namespace {
/// Takes values of any type apart into i32, and puts them together again.
struct WordCodec {
  void split(Value value, SmallVectorImpl<Value> &words) const;
  Value join(Type type, function_ref<Value()> nextWord) const;

  Emitter &emit;
  unsigned pointerWidth = 0;
};
} // namespace

/// The words that a number or a vector can be cast to as a whole, or 0.
static unsigned countWholeWords(Type type) {
  Type element = getElementTypeOrSelf(type);
  if (!element.isIntOrFloat() ||
      !llvm::is_contained({8U, 16U, 32U, 64U}, getWidth(element)))
    return 0;
  unsigned bits = getWidth(element) * getLaneCount(type);
  return bits % 32 ? 0 : bits / 32;
}

void WordCodec::split(Value value, SmallVectorImpl<Value> &words) const {
  Type type = value.getType();
  if (unsigned count = countWholeWords(type))
    return words.append(emit.lanes(
        emit.bitcast(value, getVectorOrScalar(emit.getI32Type(), count))));
  if (isAggregate(type) || isa<VectorType>(type)) {
    for (Value member : emit.members(value))
      split(member, words);
    return;
  }
  if (isPointer(value))
    return split(
        emit.create<LLVM::PtrToIntOp>(emit.getIntegerType(pointerWidth), value),
        words);
  if (isa<FloatType>(type))
    value = emit.toBits(value);
  for (unsigned first = 0; first < getWidth(value); first += 32)
    words.push_back(emit.resize(emit.lshr(value, first), 32));
}

Value WordCodec::join(Type type, function_ref<Value()> nextWord) const {
  SmallVector<Value> parts;
  if (unsigned count = countWholeWords(type)) {
    std::generate_n(std::back_inserter(parts), count, nextWord);
    return emit.bitcast(emit.joinLanes(parts), type);
  }
  if (isAggregate(type) || isa<VectorType>(type)) {
    for (uint64_t index : llvm::seq(getMemberCount(type)))
      parts.push_back(join(getMemberType(type, index), nextWord));
    return emit.compose(type, parts);
  }
  if (isa<LLVM::LLVMPointerType>(type))
    return emit.create<LLVM::IntToPtrOp>(
        type, join(emit.getIntegerType(pointerWidth), nextWord));
  unsigned width = getWidth(type);
  Value bits = emit.resize(nextWord(), width);
  for (unsigned first = 32; first < width; first += 32)
    bits = emit.bitOr(bits, emit.shl(emit.resize(nextWord(), width), first));
  return emit.bitcast(bits, type);
}

void splitIntoWords(spvk::WarpExchangeOp exchange, unsigned pointerWidth) {
  Emitter emit(exchange);
  WordCodec codec = {emit, pointerWidth};
  SmallVector<Value> words;
  SmallVector<unsigned> starts = {0};
  for (Value value : exchange.getValues()) {
    codec.split(value, words);
    starts.push_back(words.size());
  }

  SmallVector<SmallVector<Warp::Read>> reads(
      llvm::divideCeil(words.size(), kMaxWords));
  for (auto [pick, lane] : llvm::zip(exchange.getPicks(), exchange.getLanes()))
    for (unsigned word : llvm::seq(starts[pick], starts[pick + 1]))
      reads[word / kMaxWords].push_back({word % kMaxWords, lane});
  // The words that each meeting has read, with the first one last.
  SmallVector<SmallVector<Value>> results;
  Warp warp = {emit, exchange.getSize(), exchange.getMask()};
  for (auto [index, own] : llvm::enumerate(reads)) {
    ArrayRef<Value> offered =
        ArrayRef(words).drop_front(index * kMaxWords).take_front(kMaxWords);
    results.emplace_back(llvm::reverse(warp.exchange(offered, own)));
  }

  for (auto [pick, old] :
       llvm::zip(exchange.getPicks(), exchange.getResults())) {
    unsigned word = starts[pick];
    old.replaceAllUsesWith(codec.join(old.getType(), [&] {
      return results[word++ / kMaxWords].pop_back_val();
    }));
  }
  exchange.erase();
}

//===----------------------------------------------------------------------===//
// Meeting
//===----------------------------------------------------------------------===//

std::optional<Meeting> Meeting::get(Operation *op) {
  return TypeSwitch<Operation *, std::optional<Meeting>>(op)
      .Case<spvk::WarpBallotOp, spvk::WarpBarrierOp, spvk::WarpExchangeOp,
            spvk::WarpMatchOp, spvk::WarpReduceOp>(
          [](auto own) { return Meeting{own, own.getSize(), own.getMask()}; })
      .Default(std::nullopt);
}

SmallVector<Meeting> findMeetings(LLVM::LLVMFuncOp function) {
  SmallVector<Meeting> meetings;
  for (Operation &op : function.getOps())
    if (std::optional<Meeting> meeting = Meeting::get(&op))
      meetings.push_back(*meeting);
  return meetings;
}

bool Meeting::hasFullMask() const {
  std::optional<APInt> lanes = mask ? getConstant(mask) : std::nullopt;
  return lanes && lanes->countr_one() >= size;
}

unsigned Meeting::countWords() const {
  if (auto exchange = dyn_cast<spvk::WarpExchangeOp>(op))
    return exchange.getValues().size();
  return isa<spvk::WarpMatchOp, spvk::WarpReduceOp>(op)
             ? getWidth(op->getOperand(0)) / 32
             : 0;
}

unsigned Meeting::getKind() const {
  unsigned family = isa<spvk::WarpExchangeOp>(op) ? 0
                    : isa<spvk::WarpMatchOp>(op)  ? 1
                    : isa<spvk::WarpReduceOp>(op) ? 2
                    : isa<spvk::WarpBallotOp>(op) ? 3
                                                  : 4;
  return 1 + family * (kMaxWords + 1) + countWords();
}

SmallVector<Value> Meeting::emitWords(Emitter &emit) const {
  if (auto exchange = dyn_cast<spvk::WarpExchangeOp>(op))
    return exchange.getValues();
  SmallVector<Value> words;
  if (countWords())
    WordCodec{emit}.split(op->getOperand(0), words);
  return words;
}

Value hasLane(Emitter &emit, Value lanes, Value lane) {
  Value shifted = emit.lshr(lanes, emit.resize(lane, getWidth(lanes)));
  return emit.ne(emit.bitAnd(emit.resize(shifted, 32), 1), 0);
}

// The lanes are read in straight code. A loop would be shorter, but the
// lavapipe of Mesa 22 ends all loops after 65,535 turns in total.
SmallVector<Value> Meeting::emitResults(Emitter &emit, Value participants,
                                        Reader read) const {
  SmallVector<Value> results;
  if (auto exchange = dyn_cast<spvk::WarpExchangeOp>(op)) {
    for (auto [pick, lane] :
         llvm::zip(exchange.getPicks(), exchange.getLanes()))
      results.push_back(read(pick, emit.bitAnd(lane, size - 1)));
    return results;
  }

  Value own = op->getOperand(0), none = emit.zero(participants.getType());
  auto readValue = [&](unsigned lane) {
    unsigned word = 0;
    return WordCodec{emit}.join(own.getType(),
                                [&] { return read(word++, emit.word(lane)); });
  };
  unsigned width = getWidth(participants);
  if (isa<spvk::WarpMatchOp>(op)) {
    Value peers = none;
    for (unsigned lane : llvm::seq(size))
      peers = emit.bitOr(peers,
                         emit.select(emit.eq(readValue(lane), own),
                                     APInt::getOneBitSet(width, lane), none));
    return {emit.bitAnd(peers, participants)};
  }

  const Reduction &reduction =
      *findReduction(cast<spvk::WarpReduceOp>(op).getReduction());
  Value sum = readValue(0);
  for (unsigned lane : llvm::seq(1U, size)) {
    Value value = readValue(lane);
    Value isFirst = emit.eq(
        emit.bitAnd(participants, APInt::getLowBitsSet(width, lane)), 0);
    Value next =
        emit.select(isFirst, value, reduction.combine(emit, sum, value));
    sum = emit.select(hasLane(emit, participants, emit.word(lane)), next, sum);
  }
  return {sum};
}

void Meeting::replace(ValueRange results) const {
  op->replaceAllUsesWith(results);
  op->erase();
}

bool reducesGroup(spvk::InstOp call) {
  OperandRange operands = call.getArgs();
  // A vote has no operand that tells a reduction from a scan.
  return findReduction(call.getInst()) &&
         getConstant(operands[0]) == llvm::to_underlying(Scope::Workgroup) &&
         (operands.size() == 2 ||
          getConstant(operands[1]) ==
              llvm::to_underlying(GroupOperation::Reduce));
}

} // namespace mlir::spv::warps
