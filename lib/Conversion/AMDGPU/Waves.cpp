//===- Waves.cpp - Operations across a wave -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most of these are a shuffle from a lane that a pattern computes. They differ
// in what a lane gets if its source is out of range or inactive.
//
//===----------------------------------------------------------------------===//

#include "Rules.h"
#include "llvm/IR/InstrTypes.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::vendor;

/// A row has 16 lanes, and a bank is a quarter of a row.
constexpr int64_t kRow = 16, kBank = 4;

static Value hasBit(Emitter &emit, Value bits, Value index) {
  return emit.resize(emit.lshr(bits, emit.resize(index, getWidth(bits))), 1);
}

static Value findFirst(Emitter &emit, Value lanes) {
  return emit.resize(emit.intrinsic("cttz", lanes), 32);
}

/// The `value` of the lane `source`, or `otherwise` if that lane is inactive.
static Value readActive(Call &call, Value value, Value source,
                        Value otherwise) {
  Emitter &emit = call.emit;
  Warp wave = call.getWarp();
  source = emit.bitAnd(source, wave.size - 1);
  Value isActive = hasBit(emit, wave.participants(), source);
  return emit.select(isActive, wave.shuffle(value, source), otherwise);
}

static Value readOrZero(Call &call, Value value, Value source) {
  return readActive(call, value, source, call.emit.zero(value.getType()));
}

/// The lane of the same `size` lanes that a table of `selectors` names for
/// each.
static Value pickInGroup(Emitter &emit, Value lane, Value selectors,
                         int64_t size, int64_t selectorBits) {
  Value shift = emit.mul(emit.bitAnd(lane, size - 1), selectorBits);
  Value picked = emit.lshr(selectors, emit.resize(shift, getWidth(selectors)));
  return emit.bitOr(emit.bitAnd(lane, -size),
                    emit.bitAnd(emit.resize(picked, 32), size - 1));
}

//===----------------------------------------------------------------------===//
// Data-parallel primitives
//===----------------------------------------------------------------------===//

namespace {
struct Source {
  Value lane;
  /// Null if every lane has a source.
  Value exists = nullptr;
};
} // namespace

/// Decodes `dpp_ctrl`. Gives no lane for a code that means nothing.
static Source decodeControl(Emitter &emit, Value lane, int64_t control,
                            int64_t waveSize) {
  if (control <= 0xFF) // quad_perm
    return {pickInGroup(emit, lane, emit.word(control), kBank, 2)};
  int64_t count = control % kRow;
  Value row = emit.bitAnd(lane, -kRow), column = emit.bitAnd(lane, kRow - 1);
  switch (control - count) {
  case 0x100: // row_shl
    return {emit.add(lane, count), emit.ult(column, kRow - count)};
  case 0x110: // row_shr
    return {emit.sub(lane, count), emit.compare(Predicate::uge, column, count)};
  case 0x120: // row_ror
    return {emit.bitOr(row, emit.bitAnd(emit.sub(column, count), kRow - 1))};
  case 0x150: // row_share
    return {emit.bitOr(row, count)};
  case 0x160: // row_xmask
    return {emit.bitXor(lane, count)};
  }
  switch (control) {
  case 0x130: // wave_shl
    return {emit.add(lane, 1), emit.ult(lane, waveSize - 1)};
  case 0x134: // wave_rol
    return {emit.add(lane, 1)};
  case 0x138: // wave_shr
    return {emit.sub(lane, 1), emit.ne(lane, 0)};
  case 0x13C: // wave_ror
    return {emit.sub(lane, 1)};
  case 0x140: // row_mirror
    return {emit.bitXor(lane, kRow - 1)};
  case 0x141: // row_half_mirror
    return {emit.bitXor(lane, kRow / 2 - 1)};
  case 0x142: // row_bcast15
    return {emit.sub(row, 1), emit.ne(row, 0)};
  case 0x143: // row_bcast31
    return {emit.word(2 * kRow - 1), emit.ugt(lane, 2 * kRow - 1)};
  }
  return {};
}

/// The operands are the old value, which `mov` lacks, the value, the control,
/// the masks of the rows and banks that are written, and `bound_ctrl`.
static Rewrite lowerDPP(Call &call) {
  Emitter &emit = call.emit;
  unsigned first = call.has("update");
  Value old = call[0], lane = call.getWarp().lane();
  int64_t control = call.getImmediate(first + 1);
  Source source = decodeControl(emit, lane, control, call.warpSize);
  if (!source.lane)
    return call.refuse() << "has no control " << control;
  Value missing = call.getImmediate(first + 4) ? emit.zero(old.getType()) : old;
  Value result = readActive(call, call[first], source.lane, missing);
  if (source.exists)
    result = emit.select(source.exists, result, missing);

  uint64_t rows = call.getImmediate(first + 2),
           banks = call.getImmediate(first + 3), written = 0;
  for (unsigned each : llvm::seq(call.warpSize))
    written |= (rows >> each / kRow & banks >> each % kRow / kBank & 1) << each;
  if (written == llvm::maskTrailingOnes<uint64_t>(call.warpSize))
    return result;
  Value mask = emit.constant(call.getWarp().getMaskType(), int64_t(written));
  return emit.select(hasBit(emit, mask, lane), result, old);
}

//===----------------------------------------------------------------------===//
// Permutations
//===----------------------------------------------------------------------===//

static Rewrite lowerSwizzle(Call &call) {
  constexpr int64_t kQuadMode = 0x8000, kRotateMode = 0xC000;
  Emitter &emit = call.emit;
  Value lane = call.getWarp().lane();
  int64_t pattern = call.getImmediate(1) & 0xFFFF;
  if (pattern >= kRotateMode)
    return call.refuse() << "is not supported in its modes for rotations and "
                            "FFTs; use 'llvm.amdgcn.ds.bpermute'";
  if (pattern >= kQuadMode)
    return readOrZero(call, call[0],
                      pickInGroup(emit, lane, emit.word(pattern), kBank, 2));
  // Three masks of five bits work on the lane's number among 32.
  Value source = emit.bitAnd(lane, (pattern & 31) | 32);
  source = emit.bitXor(emit.bitOr(source, pattern >> 5 & 31), pattern >> 10);
  return readOrZero(call, call[0], source);
}

/// Each lane sends its value. Of several senders to one lane, the last wins.
static Rewrite lowerSend(Call &call) {
  Emitter &emit = call.emit;
  Warp wave = call.getWarp();
  Value senders = wave.participants(), target = emit.lshr(call[0], 2);
  for (unsigned bit : llvm::seq(llvm::Log2_32(wave.size))) {
    Value with = wave.ballot(hasBit(emit, target, emit.word(bit)));
    senders = emit.bitAnd(senders,
                          emit.select(hasBit(emit, wave.lane(), emit.word(bit)),
                                      with, emit.bitNot(with)));
  }
  Value last = emit.sub(emit.word(wave.size - 1),
                        emit.resize(emit.intrinsic("ctlz", senders), 32));
  return emit.select(emit.ne(senders, 0), wave.shuffle(call[1], last), 0);
}

/// The operands are the old value, the value, the selectors, whether to read
/// inactive lanes too, and `bound_ctrl`.
static Rewrite lowerPermuteRow(Call &call) {
  Emitter &emit = call.emit;
  Value lane = call.getWarp().lane(), source;
  if (call.has("var")) {
    source =
        emit.bitOr(emit.bitAnd(lane, -kRow), emit.bitAnd(call[2], kRow - 1));
  } else {
    Value selectors =
        emit.select(emit.ne(emit.bitAnd(lane, kRow / 2), 0), call[3], call[2]);
    Value shift = emit.mul(emit.bitAnd(lane, kRow / 2 - 1), 4);
    source = emit.bitOr(emit.bitAnd(lane, -kRow),
                        emit.bitAnd(emit.lshr(selectors, shift), kRow - 1));
  }
  if (call.has("permlanex16"))
    source = emit.bitXor(source, kRow);
  unsigned last = call.getOperands().size() - 1;
  if (call.getImmediate(last - 1))
    return call.getWarp().shuffle(call[1], source);
  return readActive(call, call[1], source,
                    call.getImmediate(last) ? emit.zero(call.getType())
                                            : call[0]);
}

/// Swaps the odd runs of `Size` lanes of one value with the even of the other.
template <int64_t Size>
static Rewrite lowerSwap(Call &call) {
  Emitter &emit = call.emit;
  Warp wave = call.getWarp();
  Value isOdd = emit.ne(emit.bitAnd(wave.lane(), Size), 0);
  Value taken = wave.shuffle(emit.select(isOdd, call[0], call[1]),
                             emit.bitXor(wave.lane(), Size));
  return emit.compose(call.getType(), {emit.select(isOdd, taken, call[0]),
                                       emit.select(isOdd, call[1], taken)});
}

//===----------------------------------------------------------------------===//
// Votes and reductions
//===----------------------------------------------------------------------===//

static Rewrite emitBallot(Call &call, Value condition) {
  return call.emit.resize(call.getWarp().ballot(condition),
                          getWidth(call.getType()));
}

/// The last operand is a predicate, with LLVM's number.
static Rewrite lowerComparison(Call &call) {
  using llvm::CmpInst;
  uint64_t code = call.getImmediate(2);
  if (call.has("fcmp") ? code > CmpInst::LAST_FCMP_PREDICATE
                       : code < CmpInst::FIRST_ICMP_PREDICATE ||
                             code > CmpInst::LAST_ICMP_PREDICATE)
    return call.refuse() << "has no predicate " << code;
  auto predicate = CmpInst::Predicate(code);
  StringRef name = CmpInst::getPredicateName(predicate);
  if (call.has("icmp"))
    return emitBallot(call,
                      call.emit.compare(*LLVM::symbolizeICmpPredicate(name),
                                        call[0], call[1]));
  std::optional<FloatPredicate> known = LLVM::symbolizeFCmpPredicate(name);
  return emitBallot(
      call, known ? call.emit.compare(*known, call[0], call[1])
                  : call.emit.constant(call.emit.getI1Type(),
                                       predicate == CmpInst::FCMP_TRUE));
}

/// Adds the number of bits that one half of a mask has below this lane.
static Rewrite lowerCountBelow(Call &call) {
  Emitter &emit = call.emit;
  Value lane = call.getWarp().lane();
  Value below = emit.sub(emit.shl(emit.word(1), emit.bitAnd(lane, 31)), 1);
  if (call.warpSize == 32 && call.has("hi"))
    return call[1];
  if (std::optional<APInt> mask = getConstant(call[0]);
      mask && mask->isAllOnes()) {
    Value low =
        call.warpSize == 32 ? lane : emit.pick(Predicate::ult, lane, 32);
    return emit.add(call.has("lo") ? low : emit.sub(lane, low), call[1]);
  }
  if (call.warpSize == 64)
    below = call.has("lo") ? emit.select(emit.ult(lane, 32), below, -1)
                           : emit.select(emit.ult(lane, 32), 0, below);
  return emit.add(emit.intrinsic("ctpop", emit.bitAnd(below, call[0])),
                  call[1]);
}

static Rewrite lowerReduction(Call &call) {
  static constexpr std::pair<StringLiteral, Inst> kReductions[] = {
      {"add", Inst::GroupNonUniformIAdd},
      {"sub", Inst::GroupNonUniformIAdd},
      {"min", Inst::GroupNonUniformSMin},
      {"max", Inst::GroupNonUniformSMax},
      {"umin", Inst::GroupNonUniformUMin},
      {"umax", Inst::GroupNonUniformUMax},
      {"and", Inst::GroupNonUniformBitwiseAnd},
      {"or", Inst::GroupNonUniformBitwiseOr},
      {"xor", Inst::GroupNonUniformBitwiseXor},
      {"fadd", Inst::GroupNonUniformFAdd},
      {"fsub", Inst::GroupNonUniformFAdd},
      {"fmin", Inst::GroupNonUniformFMin},
      {"fmax", Inst::GroupNonUniformFMax}};
  Type type = call.getType();
  const auto *found = llvm::find_if(
      kReductions, [&](const auto &row) { return call.has(row.first); });
  if (!type.isIntOrFloat() || (getWidth(type) != 32 && getWidth(type) != 64) ||
      found->first.starts_with("f") != isa<FloatType>(type))
    return call.refuse() << "does not take " << type;
  Value result = call.getWarp().reduce(found->second, call[0]);
  if (call.has("fsub"))
    return Value(call.emit.create<LLVM::FNegOp>(result));
  return call.has("sub") ? call.emit.negate(result) : result;
}

static Rewrite lowerReadLane(Call &call) {
  return call.getWarp().shuffle(call[0], call[1]);
}

static constexpr Rule kRules[] = {
    {"wavefrontsize",
     [](Call &call) -> Rewrite { return call.emit.word(call.warpSize); }},
    {"wave.barrier",
     [](Call &call) {
       call.getWarp().barrier();
       return Rewrite::erase();
     }},
    {"mbcnt.*", lowerCountBelow},
    {"ballot", [](Call &call) { return emitBallot(call, call[0]); }},
    {"icmp", lowerComparison},
    {"fcmp", lowerComparison},
    {"inverse.ballot",
     [](Call &call) -> Rewrite {
       return hasBit(call.emit, call.emit.resize(call[0], call.warpSize),
                     call.getWarp().lane());
     }},
    {"wave.reduce.*", lowerReduction},

    {"readlane", lowerReadLane},
    {"wave.shuffle", lowerReadLane},
    {"readfirstlane",
     [](Call &call) -> Rewrite {
       Warp wave = call.getWarp();
       return wave.shuffle(call[0], findFirst(call.emit, wave.participants()));
     }},
    {"writelane",
     [](Call &call) -> Rewrite {
       Value target = call.emit.bitAnd(call[1], call.warpSize - 1);
       return call.emit.select(call.emit.eq(call.getWarp().lane(), target),
                               call[0], call[2]);
     }},
    {"ds.bpermute",
     [](Call &call) -> Rewrite {
       return readOrZero(call, call[1], call.emit.lshr(call[0], 2));
     }},
    {"ds.permute", lowerSend},
    {"ds.swizzle", lowerSwizzle},
    {"update.dpp", lowerDPP},
    {"mov.dpp", lowerDPP},
    {"mov.dpp8",
     [](Call &call) -> Rewrite {
       return readOrZero(
           call, call[0],
           pickInGroup(call.emit, call.getWarp().lane(), call[1], 8, 3));
     }},
    {"permlane16.swap", lowerSwap<kRow>},
    {"permlane32.swap", lowerSwap<2 * kRow>},
    {"permlane16*", lowerPermuteRow},
    {"permlanex16*", lowerPermuteRow},
    {"permlane64",
     [](Call &call) -> Rewrite {
       Warp wave = call.getWarp();
       return wave.shuffle(call[0], call.emit.bitXor(wave.lane(), 32));
     }},
};

ArrayRef<Rule> amdgpu::getWaveRules() { return kRules; }
