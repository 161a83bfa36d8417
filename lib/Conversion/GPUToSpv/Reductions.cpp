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
#include "SpvDialect/Kernel/Rewrite/Reductions.h"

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
  /// Whether OpenCL's core has one for a whole group too.
  bool isInGroups;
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
  // Its own inverse, which turns either extreme into a NaN.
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

static bool hasType(const TargetEnv &target, Type type) {
  return type.isInteger(64) ? target.prefers(Capability::Int64)
                            : type.getIntOrFloatBitWidth() <= 64;
}

Value CollectiveBuilder::reduceNonUniform(Kind kind, Value value,
                                          uint32_t clusterSize) {
  if (!hasType(target, value.getType()) ||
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
  if (!reducer.isInGroups || !hasType(target, value.getType()) ||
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

/// A butterfly. In a partial subgroup only the first lane of a cluster is sure
/// to have heard from all the others, so it has the last word.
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

/// An inactive lane relays nothing, so each lane asks all the others itself.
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

Value CollectiveBuilder::getScratch(Type element, uint64_t capacity,
                                    ScratchFinder findScratch) {
  capacity = llvm::PowerOf2Ceil(
      std::min(capacity, getKnownGroupSize(op).value_or(capacity)));
  return findScratch(MemRefType::get(
      {static_cast<int64_t>(capacity)}, element, AffineMap(),
      getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup)));
}

static int64_t getCapacity(Value scratch) {
  return cast<MemRefType>(scratch.getType()).getNumElements();
}

/// Each subgroup posts its result, and every work-item adds them all up.
Value CollectiveBuilder::combineSubgroups(Kind kind, Value partial,
                                          ScratchFinder findScratch) {
  Value scratch = getScratch(partial.getType(), kSubgroupSlots, findScratch);
  Value capacity = i32(getCapacity(scratch));
  Value id = builtIn(BuiltIn::SubgroupId),
        count = builtIn(BuiltIn::NumSubgroups);
  Value isLeader = instruction(Inst::GroupNonUniformElect, getI1Type(),
                               i32(Scope::Subgroup));
  auto at = [&](Value slot) { return convert(slot, getIndexType()); };
  auto load = [&](Value slot) {
    return make<memref::LoadOp>(scratch, at(slot));
  };
  auto round = [&](Value first, Value total) {
    Value slot = sub(id, first);
    ifThen(bitAnd(isLeader, ult(slot, capacity)),
           [&] { memref::StoreOp::create(*this, partial, scratch, at(slot)); });
    barrier(MemorySemantics::WorkgroupMemory);
    Value sum = load(i32(0));
    if (total)
      sum = combine(kind, total, sum);
    Value end = make<arith::MinUIOp>(sub(count, first), capacity);
    sum = loop(i32(1), end, i32(1), sum, [&](Value next, Value sofar) {
      return combine(kind, sofar, load(next));
    });
    // The slots are free for the next round or reduction.
    barrier(MemorySemantics::WorkgroupMemory);
    return sum;
  };
  Value total = round(i32(0), nullptr);
  std::optional<uint64_t> size = getKnownGroupSize(op);
  if (size && *size <= kSubgroupSlots)
    return total;
  return loop(capacity, count, capacity, total, round);
}

/// A tree in workgroup memory, which needs no subgroups.
Value CollectiveBuilder::reduceInMemory(Value value, Combine combine,
                                        ScratchFinder findScratch) {
  // Work-items must not share a byte.
  Type type = value.getType();
  bool isNarrow = type.getIntOrFloatBitWidth() < 32;
  Value scratch =
      getScratch(isNarrow ? getI32Type() : type, kWorkItemSlots, findScratch);
  auto load = [&](Value slot) {
    Value word = make<memref::LoadOp>(scratch, slot);
    return isNarrow
               ? bitcast(convert(word,
                                 getIntegerType(type.getIntOrFloatBitWidth())),
                         type)
               : word;
  };
  auto store = [&](Value number, Value slot) {
    memref::StoreOp::create(
        *this, isNarrow ? convert(toBits(number), getI32Type()) : number,
        scratch, slot);
  };

  Value id = index(0), count = index(1);
  for (auto axis : {gpu::Dimension::x, gpu::Dimension::y, gpu::Dimension::z}) {
    id = add(id, mul(make<gpu::ThreadIdOp>(axis), count));
    count = mul(count, make<gpu::BlockDimOp>(axis));
  }
  Value capacity = index(getCapacity(scratch));
  ifThen(ult(id, capacity), [&] { store(value, id); });
  barrier(MemorySemantics::WorkgroupMemory);
  if (getKnownGroupSize(op).value_or(UINT64_MAX) > kWorkItemSlots)
    loop(capacity, count, capacity, nullptr, [&](Value first, Value) {
      Value slot = sub(id, first);
      ifThen(ult(slot, capacity),
             [&] { store(combine(load(slot), value), slot); });
      barrier(MemorySemantics::WorkgroupMemory);
      return Value();
    });
  Value levels = index(llvm::Log2_64(getCapacity(scratch)));
  loop(index(0), levels, index(1), nullptr, [&](Value level, Value) {
    Value half = lshr(capacity, add(level, index(1))), peer = add(id, half);
    ifThen(bitAnd(ult(id, half), ult(peer, count)), [&] {
      Value own = load(id);
      store(combine(own, load(peer)), id);
    });
    barrier(MemorySemantics::WorkgroupMemory);
    return Value();
  });
  Value result = load(index(0));
  barrier(MemorySemantics::WorkgroupMemory);
  return result;
}

Value CollectiveBuilder::reduceWorkgroup(gpu::AllReduceOp reduction,
                                         ScratchFinder findScratch) {
  if (!reduction.getOp())
    return reduceInMemory(
        reduction.getValue(),
        [&](Value lhs, Value rhs) {
          return execute(reduction.getBody(), {lhs, rhs}, lhs.getType())[0];
        },
        findScratch);

  auto reduce = [&](Kind kind, Value value) {
    if (Value result = reduceUniform(kind, value, Scope::Workgroup))
      return result;
    if (Value partial = reduceNonUniform(kind, value, 0))
      return combineSubgroups(kind, partial, findScratch);
    return reduceInMemory(
        value, [&](Value lhs, Value rhs) { return combine(kind, lhs, rhs); },
        findScratch);
  };
  return inNativeType(*reduction.getOp(), reduction.getValue(), reduce);
}
