//===- Reductions.cpp - Shuffles and reductions ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Nothing here assumes a subgroup size, that it is a power of two, or that a
// subgroup is full. Every work-item of a reduction gets the same bits.
//
//===----------------------------------------------------------------------===//

#include "Reductions.h"

#include "SpvDialect/Dialect/IR/Enums.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::device;
using Kind = CollectiveBuilder::Kind;

namespace {
struct Reducer {
  Kind kind;
  bool isFloat;
  StringLiteral op;
  /// The instruction for the active lanes of a subgroup.
  Inst instruction;
  /// Whether OpenCL's `Groups` capability has one for a whole group too.
  bool hasGroupInstruction;
};
} // namespace

static constexpr Reducer kReducers[] = {
    {Kind::ADD, false, "arith.addi", Inst::GroupNonUniformIAdd, true},
    {Kind::ADD, true, "arith.addf", Inst::GroupNonUniformFAdd, true},
    {Kind::MUL, false, "arith.muli", Inst::GroupNonUniformIMul, false},
    {Kind::MUL, true, "arith.mulf", Inst::GroupNonUniformFMul, false},
    {Kind::MINUI, false, "arith.minui", Inst::GroupNonUniformUMin, true},
    {Kind::MINSI, false, "arith.minsi", Inst::GroupNonUniformSMin, true},
    {Kind::MAXUI, false, "arith.maxui", Inst::GroupNonUniformUMax, true},
    {Kind::MAXSI, false, "arith.maxsi", Inst::GroupNonUniformSMax, true},
    {Kind::AND, false, "arith.andi", Inst::GroupNonUniformBitwiseAnd, false},
    {Kind::OR, false, "arith.ori", Inst::GroupNonUniformBitwiseOr, false},
    {Kind::XOR, false, "arith.xori", Inst::GroupNonUniformBitwiseXor, false},
};

/// The most slots of workgroup memory for partial results. More subgroups or
/// work-items than that take turns.
static constexpr uint64_t kSubgroupSlots = 64, kWorkItemSlots = 256;

static const Reducer &getReducer(Kind kind, Value value) {
  return *llvm::find_if(kReducers, [&](const Reducer &row) {
    return row.kind == kind && row.isFloat == isa<FloatType>(value.getType());
  });
}

Value CollectiveBuilder::getLane() {
  return convert(gpu::LaneIdOp::create(*this, IntegerAttr()), getI32Type());
}

Value CollectiveBuilder::exchange(Inst inst, Value value, Value operand) {
  Type word = getI32Type(), type = value.getType();
  auto vector = dyn_cast<VectorType>(type);
  Type element = getElementTypeOrSelf(type);
  if (element.isIndex())
    return convert(exchange(inst, convert(value, getI64Type()), operand),
                   element);
  unsigned width = element.getIntOrFloatBitWidth();
  if (vector && vector.getRank() == 1 && (width == 8 || width == 16) &&
      vector.getNumElements() * width % 32 == 0) {
    auto words = VectorType::get(vector.getNumElements() * width / 32, word);
    return make<vector::BitCastOp>(
        type, exchange(inst, make<vector::BitCastOp>(words, value), operand));
  }

  return mapLanes(value, [&](ValueRange scalar) {
    Value bits = toBits(scalar[0]), result;
    for (unsigned first = 0; first < width; first += 32) {
      Value shift = constantLike(bits, first);
      SmallVector<Value> operands = {i32(Scope::Subgroup),
                                     convert(lshr(bits, shift), word)};
      if (operand)
        operands.push_back(operand);
      Value moved = instruction(inst, word, operands);
      moved = shl(convert(moved, bits.getType()), shift);
      result = result ? bitOr(result, moved) : moved;
    }
    return bitcast(result, element);
  });
}

/// Reduces in 32 or 64 bits. The instructions leave open what a minimum makes
/// of NaNs and signed zeros, so floats are ordered as integers instead.
Value CollectiveBuilder::inNativeType(Kind kind, Value value,
                                      function_ref<Value(Kind, Value)> reduce) {
  Type type = value.getType();
  unsigned width = type.getIntOrFloatBitWidth();
  if (isa<IntegerType>(type)) {
    Type wide = getIntegerType(llvm::alignTo(width, 32));
    bool isSigned = kind == Kind::MINSI || kind == Kind::MAXSI;
    return convert(reduce(kind, convert(value, wide, isSigned)), type);
  }
  if (width < 32)
    return convert(inNativeType(kind, convert(value, getF32Type()), reduce),
                   type);
  if (kind == Kind::ADD || kind == Kind::MUL)
    return reduce(kind, value);

  Value bits = toBits(value);
  Value highest = constantLike(bits, llvm::maxIntN(width));
  // Maps the bits of floats to integers that sort in the same order. Applying
  // it twice gives the bits back. The lowest and highest integers map to NaNs.
  auto flipNegatives = [&](Value word) {
    Value sign = make<arith::ShRSIOp>(word, constantLike(word, width - 1));
    return bitXor(word, bitAnd(sign, highest));
  };
  bool isMax = kind == Kind::MAXNUMF || kind == Kind::MAXIMUMF;
  bool nanWins = kind == Kind::MAXIMUMF || kind == Kind::MINIMUMF;
  Value isNaN = compare(
      Predicate::sgt, bitAnd(bits, highest),
      constantLike(bits,
                   APFloat::getInf(cast<FloatType>(type).getFloatSemantics())
                       .bitcastToAPInt()
                       .getSExtValue()));
  Value nan =
      isMax == nanWins ? highest : constantLike(bits, llvm::minIntN(width));
  Value key = select(isNaN, nan, flipNegatives(bits));
  return bitcast(flipNegatives(reduce(isMax ? Kind::MAXSI : Kind::MINSI, key)),
                 type);
}

Value CollectiveBuilder::combine(Kind kind, Value lhs, Value rhs) {
  return makeNamed(getReducer(kind, lhs).op, {lhs, rhs});
}

static bool hasInstructionsFor(const TargetEnv &target, Type type) {
  return type.isInteger(64) ? target.prefers(Capability::Int64)
                            : type.getIntOrFloatBitWidth() <= 64;
}

Value CollectiveBuilder::reduceNonUniform(Kind kind, Value value,
                                          uint32_t clusterSize) {
  if (!hasInstructionsFor(target, value.getType()) ||
      !isNative(target, clusterSize ? Capability::GroupNonUniformClustered
                                    : Capability::GroupNonUniformArithmetic))
    return nullptr;
  SmallVector<Value> operands = {i32(Scope::Subgroup),
                                 i32(clusterSize
                                         ? GroupOperation::ClusteredReduce
                                         : GroupOperation::Reduce),
                                 value};
  if (clusterSize)
    operands.push_back(i32(clusterSize));
  return instruction(getReducer(kind, value).instruction, value.getType(),
                     operands);
}

Value CollectiveBuilder::reduceUniform(Kind kind, Value value, Scope scope) {
  const Reducer &reducer = getReducer(kind, value);
  if (!reducer.hasGroupInstruction ||
      !hasInstructionsFor(target, value.getType()) ||
      !target.prefers(Capability::Groups))
    return nullptr;
  return instruction(findReduction(reducer.instruction)->groupInst,
                     value.getType(),
                     {i32(scope), i32(GroupOperation::Reduce), value});
}

Value CollectiveBuilder::getClusterStart(Value lane, Cluster cluster) {
  if (!cluster.size)
    return i32(0);
  return bitAnd(lane, i32(~(int64_t{cluster.size - 1} * cluster.stride)));
}

/// Combines lanes that are 1, 2, 4 and so on apart. In a partial subgroup only
/// the first lane of a cluster is sure to get all the values that way, so the
/// others then take its result.
Value CollectiveBuilder::reduceByTree(Kind kind, Value value, Cluster cluster) {
  Value lane = getLane(), count = getLaneCount();
  auto step = [&](Value sum, Value distance) {
    Value peer = bitXor(lane, distance), exists = ult(peer, count);
    Value other =
        exchange(Inst::GroupNonUniformShuffle, sum, select(exists, peer, lane));
    return select(exists, combine(kind, sum, other), sum);
  };
  if (cluster.size) {
    for (int64_t apart = 1; apart < cluster.size; apart *= 2)
      value = step(value, i32(apart * cluster.stride));
  } else {
    Value size = builtIn(BuiltIn::SubgroupMaxSize);
    value = repeat({value, i32(1)}, [&](MutableArrayRef<Value> state) {
      state[0] = step(state[0], state[1]);
      state[1] = add(state[1], state[1]);
      return ult(state[1], size);
    })[0];
  }
  return exchange(Inst::GroupNonUniformShuffle, value,
                  getClusterStart(lane, cluster));
}

/// A tree would need inactive lanes to pass values on, so here each lane reads
/// every active lane of its cluster itself.
Value CollectiveBuilder::reduceActiveLanes(Kind kind, Value value,
                                           Cluster cluster) {
  Value lane = getLane(), start = getClusterStart(lane, cluster);
  Value yes = constant(getI1Type(), 1);
  Value ballot =
      instruction(Inst::GroupNonUniformBallot, VectorType::get(4, getI32Type()),
                  {i32(Scope::Subgroup), yes});
  Value size = builtIn(BuiltIn::SubgroupMaxSize);
  Value steps = cluster.size ? i32(cluster.size) : size;
  Value hasNone = yes;
  return repeat({value, hasNone, i32(0)}, [&](MutableArrayRef<Value> state) {
    Value peer = add(start, mul(state[2], i32(cluster.stride)));
    Value word = LLVM::ExtractElementOp::create(
        *this, ballot, bitAnd(lshr(peer, i32(5)), i32(3)));
    Value isActive =
        bitAnd(convert(lshr(word, bitAnd(peer, i32(31))), getI1Type()),
               ult(peer, size));
    Value other = exchange(Inst::GroupNonUniformShuffle, value,
                           select(isActive, peer, lane));
    Value sum = select(state[1], other, combine(kind, state[0], other));
    state[0] = select(isActive, sum, state[0]);
    state[1] = bitAnd(state[1], bitXor(isActive, yes));
    state[2] = add(state[2], i32(1));
    return ult(state[2], steps);
  })[0];
}

Value CollectiveBuilder::reduceSubgroup(gpu::SubgroupReduceOp reduction,
                                        bool isConvergent) {
  Cluster cluster = {reduction.getClusterSize().value_or(0),
                     reduction.getClusterStride()};
  if (cluster.size == 1)
    return reduction.getValue();
  auto reduce = [&](Kind kind, Value value) {
    Value result;
    if (cluster.stride == 1)
      result = reduceNonUniform(kind, value, cluster.size);
    if (!result && isConvergent && !cluster.size)
      result = reduceUniform(kind, value, Scope::Subgroup);
    if (result)
      return result;
    return isConvergent ? reduceByTree(kind, value, cluster)
                        : reduceActiveLanes(kind, value, cluster);
  };
  return mapLanes(reduction.getValue(), [&](ValueRange scalar) {
    return inNativeType(reduction.getOp(), scalar[0], reduce);
  });
}

/// If `bySubgroups` is given, each subgroup has already reduced `value` so.
/// Otherwise `combine` combines the values of all work-items.
Value CollectiveBuilder::reduceInMemory(Value value,
                                        const Reduction *bySubgroups,
                                        Combiner combine,
                                        ScratchFinder findScratch) {
  std::optional<uint64_t> groupSize = getKnownGroupSize(op);
  uint64_t length = bySubgroups ? kSubgroupSlots : kWorkItemSlots;
  length = llvm::PowerOf2Ceil(std::min(length, groupSize.value_or(length)));
  // Work-items must not share a byte.
  Type type = value.getType();
  Slots slots = {findScratch(LLVM::LLVMArrayType::get(
      getWidth(type) < 32 ? getI32Type() : type, length))};

  // The emitter makes blocks and branches, which need a region of their own.
  auto region = scf::ExecuteRegionOp::create(*this, type);
  InsertionGuard guard(*this);
  createBlock(&region.getRegion());
  Operation *yield = scf::YieldOp::create(*this, value);
  Emitter emit(yield);
  auto combineInPlace = [&](Value lhs, Value rhs) {
    restoreInsertionPoint(emit.saveInsertionPoint());
    return combine(lhs, rhs);
  };
  if (bySubgroups) {
    value = combineSubgroups(emit, slots, value, groupSize, *bySubgroups);
  } else {
    GroupPosition position = emitGroupPosition(emit, isVulkan() ? 32 : 64);
    if (groupSize)
      position.count = emit.word(static_cast<int64_t>(*groupSize));
    value = combineWorkItems(emit, slots, value, position, combineInPlace);
  }
  yield->setOperand(0, value);
  return region.getResult(0);
}

Value CollectiveBuilder::reduceWorkgroup(gpu::AllReduceOp reduction,
                                         ScratchFinder findScratch) {
  if (!reduction.getOp()) {
    // Values travel as integers, since the LLVM dialect lacks the small floats.
    Type type = reduction.getType();
    auto runBody = [&](Value lhs, Value rhs) {
      return toBits(execute(reduction.getBody(),
                            {bitcast(lhs, type), bitcast(rhs, type)}, type)[0]);
    };
    return bitcast(reduceInMemory(toBits(reduction.getValue()),
                                  /*bySubgroups=*/nullptr, runBody,
                                  findScratch),
                   type);
  }

  auto reduce = [&](Kind kind, Value value) {
    if (Value result = reduceUniform(kind, value, Scope::Workgroup))
      return result;
    Value partial = reduceNonUniform(kind, value, 0);
    return reduceInMemory(
        partial ? partial : value,
        partial ? findReduction(getReducer(kind, value).instruction) : nullptr,
        [&](Value lhs, Value rhs) { return combine(kind, lhs, rhs); },
        findScratch);
  };
  return inNativeType(*reduction.getOp(), reduction.getValue(), reduce);
}
