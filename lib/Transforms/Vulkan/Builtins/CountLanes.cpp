//===- CountLanes.cpp - Finds how many lanes a subgroup has ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenCL's SubgroupSize is the number of lanes that a subgroup really has, and
// Vulkan's is the most that it could have. Vulkan may leave any subgroup partly
// empty, for example by starting a new one at each row of the workgroup, so the
// first cannot be computed from the second. The lanes are counted instead, at
// the start of the kernel, where all of them are active.
//
// The lavapipe of Mesa 22 splits groups in that way, but still derives its
// SubgroupId and NumSubgroups from the group's size. So where rows may end
// inside a subgroup, the subgroups are counted too.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Kernel/Analysis/CallGraph.h"
#include "SpvDialect/Kernel/Analysis/Inventory.h"
#include "SpvDialect/Kernel/IR/WarpOps.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/WorkItems.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_COUNTLANESPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::shader {

namespace {
/// What this pass finds out about a subgroup.
enum Quantity : uint8_t {
  kLaneCount,
  kSubgroupId,
  kSubgroupCount,
  kNumQuantities
};
template <typename T>
using ByQuantity = std::array<T, kNumQuantities>;
} // namespace

constexpr ByQuantity<const char *> kVariableNames = {
    "__spv_lane_count", "__spv_subgroup_id", "__spv_subgroup_count"};

/// Subgroups are counted in groups of up to this many work-items, which is
/// the most that Mesa 22 allows.
constexpr int kMaxCountedGroup = 1024;
/// One word for a sum, and then a bit for each work-item.
constexpr int kCensusWords = 1 + kMaxCountedGroup / 32;

static std::optional<Quantity> getQuantity(BuiltIn variable) {
  switch (variable) {
  case BuiltIn::SubgroupSize:
    return kLaneCount;
  case BuiltIn::SubgroupId:
    return kSubgroupId;
  case BuiltIn::NumSubgroups:
  case BuiltIn::NumEnqueuedSubgroups:
    return kSubgroupCount;
  default:
    return std::nullopt;
  }
}

static std::optional<Quantity> getReadQuantity(Operation &op) {
  auto read = dyn_cast<spvk::BuiltInOp>(op);
  if (!read || !read.getType().isInteger())
    return std::nullopt;
  // Native warps run only in full subgroups, whose ids are sound.
  if (Operation *function = op.getParentOp();
      read.getVariable() == BuiltIn::SubgroupId &&
      (spvk::kWarpSize.get(function) || spvk::kFullSubgroups.get(function)))
    return std::nullopt;
  return getQuantity(read.getVariable());
}

static Value updateWord(Emitter &e, LLVM::AtomicBinOp operation,
                        LLVM::GlobalOp array, Value index, Value operand) {
  Value address =
      e.elementAddress(e.addressOf(array), operand.getType(), index);
  return e.create<LLVM::AtomicRMWOp>(operation, address, operand,
                                     LLVM::AtomicOrdering::monotonic,
                                     "workgroup");
}

/// Each subgroup marks its first work-item in `census`. Returns the subgroup's
/// id and the number of subgroups. The driver's ids stay if they prove sound.
static SmallVector<Value> countSubgroups(Emitter &e, LLVM::GlobalOp census,
                                         Value statedId, Value statedCount,
                                         Value volume) {
  Type word = statedId.getType();
  auto at = [&](Value slot) {
    return e.elementAddress(e.addressOf(census), word, slot);
  };
  Value zero = e.word(0), one = e.word(1);
  Value index = e.builtIn(BuiltIn::LocalInvocationIndex);
  Value ownSlot = e.add(e.lshr(index, 5), 1);
  Value ownBit = e.shl(one, e.bitAnd(index, 31));
  e.ifThen(e.ult(index, kCensusWords),
           [&] { e.create<LLVM::StoreOp>(zero, at(index)); });
  emitBarrier(e);
  Value isFirst = e.instruction(Inst::GroupNonUniformElect, e.getI1Type(),
                                e.word(Scope::Subgroup));
  e.ifThen(isFirst, [&] {
    updateWord(e, LLVM::AtomicBinOp::add, census, zero, statedId);
    updateWord(e, LLVM::AtomicBinOp::_or, census, ownSlot, ownBit);
  });
  emitBarrier(e);

  Value upToOwnBit = e.bitOr(ownBit, e.sub(ownBit, 1));
  SmallVector<Value> sums =
      e.repeatUntil({zero, zero, one}, [&](MutableArrayRef<Value> state) {
        Value &all = state[0], &upToOwn = state[1], &slot = state[2];
        Value marks = e.create<LLVM::LoadOp>(word, at(slot));
        Value earlier = e.select(e.ult(slot, ownSlot), marks, 0);
        earlier =
            e.select(e.eq(slot, ownSlot), e.bitAnd(marks, upToOwnBit), earlier);
        all = e.add(all, e.intrinsic("ctpop", marks));
        upToOwn = e.add(upToOwn, e.intrinsic("ctpop", earlier));
        Value isLast = e.compare(Predicate::uge, e.shl(slot, 5), volume);
        slot = e.add(slot, 1);
        return isLast;
      });
  // Sound ids are 0 to count - 1, each once.
  Value count = sums[0], idSum = e.create<LLVM::LoadOp>(word, at(zero));
  Value soundSum = e.lshr(e.mul(count, e.sub(count, 1)), 1);
  Value hasSoundSum = e.eq(idSum, soundSum);
  Value isSound = e.bitAnd(e.eq(count, statedCount), hasSoundSum);
  return {e.select(isSound, statedId, e.sub(sums[1], 1)), count};
}

/// Whether the kernel's group may have several rows that end inside a subgroup.
static bool mayHaveRaggedRows(LLVM::LLVMFuncOp kernel) {
  constexpr int32_t kMaxSubgroupSize = 128;
  DenseI32ArrayAttr required = kernel.getReqdWorkGroupSizeAttr();
  if (!required || required.empty())
    return true;
  return required[0] % kMaxSubgroupSize != 0 &&
         llvm::any_of(required.asArrayRef().drop_front(),
                      [](int32_t size) { return size != 1; });
}

static bool makesMatrix(Operation &op) {
  return llvm::any_of(op.getResultTypes(), [](Type type) {
    return isHandle(type, "CooperativeMatrixKHR");
  });
}

static Value countByBallot(Emitter &e) {
  Type word = e.getI32Type();
  Value scope = e.word(Scope::Subgroup);
  Value ballot =
      e.instruction(Inst::GroupNonUniformBallot, VectorType::get(4, word),
                    {scope, e.constant(e.getI1Type(), 1)});
  return e.instruction(Inst::GroupNonUniformBallotBitCount, word,
                       {scope, e.word(GroupOperation::Reduce), ballot});
}

/// Each lane adds one to its subgroup's element of `counters`.
static Value countInMemory(Emitter &e, LLVM::GlobalOp counters, Value id,
                           Value subgroupCount) {
  auto turn = [&](Value slot, Value count, MutableArrayRef<Value> state) {
    Value takesPart = e.ult(slot, count);
    auto update = [&](LLVM::AtomicBinOp operation, int64_t operand) {
      return e.ifThen(takesPart, state[0], [&] {
        return SmallVector<Value>{
            updateWord(e, operation, counters, slot, e.word(operand))};
      })[0];
    };
    update(LLVM::AtomicBinOp::xchg, 0);
    emitBarrier(e);
    update(LLVM::AtomicBinOp::add, 1);
    emitBarrier(e);
    state[0] = update(LLVM::AtomicBinOp::add, 0);
  };
  return takeTurns(e, id, subgroupCount, {e.word(0)}, turn)[0];
}

namespace {
class Counter {
public:
  Counter(mlir::ModuleOp module, bool useBallot)
      : helpers(module), graph(module), useBallot(useBallot),
        word(IntegerType::get(module.getContext(), 32)) {}

  void run(ArrayRef<Operation *> reads);

private:
  LLVM::GlobalOp getArray(LLVM::GlobalOp &array, StringRef name, int length) {
    if (!array)
      array = helpers.addGlobal(name, LLVM::LLVMArrayType::get(word, length),
                                kLocalSpace);
    return array;
  }
  ByQuantity<Value> emitQuantities(Emitter &e, ByQuantity<bool> isRead,
                                   bool checksIds);

  Helpers helpers;
  CallGraph graph;
  bool useBallot;
  Type word;
  LLVM::GlobalOp counters, census;
};
} // namespace

/// Emits at least the quantities that are read.
ByQuantity<Value> Counter::emitQuantities(Emitter &e, ByQuantity<bool> isRead,
                                          bool checksIds) {
  ByQuantity<Value> quantities;
  if (isRead[kSubgroupId] || isRead[kSubgroupCount] || !useBallot) {
    // A driver folds these when it makes the pipeline.
    Value width = emitGroupSize(e)[0], volume = countWorkItems(e);
    Value most = e.builtIn(BuiltIn::SubgroupMaxSize);
    // Mesa 22 leaves out a last subgroup that is not full.
    Value fewest = e.create<LLVM::UDivOp>(e.add(volume, e.sub(most, 1)), most);
    SmallVector<Value> ids = {
        e.builtIn(BuiltIn::SubgroupId),
        e.pick(Predicate::ugt, e.builtIn(BuiltIn::NumSubgroups), fewest)};
    if (checksIds) {
      Value excess = e.bitAnd(width, e.sub(most, 1));
      Value isRagged = e.ne(excess, 0);
      isRagged = e.bitAnd(isRagged, e.ne(width, volume));
      isRagged = e.bitAnd(isRagged, e.ult(volume, kMaxCountedGroup + 1));
      ids = e.ifThen(isRagged, ids, [&] {
        return countSubgroups(
            e, getArray(census, "__spv_subgroup_census", kCensusWords), ids[0],
            ids[1], volume);
      });
    }
    quantities[kSubgroupId] = ids[0];
    quantities[kSubgroupCount] = ids[1];
  }
  if (isRead[kLaneCount])
    quantities[kLaneCount] =
        useBallot ? countByBallot(e)
                  : countInMemory(
                        e, getArray(counters, "__spv_lane_counters", kSlots),
                        quantities[kSubgroupId], quantities[kSubgroupCount]);
  return quantities;
}

void Counter::run(ArrayRef<Operation *> reads) {
  // Functions other than kernels find each quantity in a variable.
  ByQuantity<LLVM::GlobalOp> variables;
  for (Operation *read : reads)
    if (Quantity quantity = *getReadQuantity(*read);
        !variables[quantity] &&
        !isKernel(cast<LLVM::LLVMFuncOp>(read->getParentOp())))
      variables[quantity] =
          helpers.addGlobal(kVariableNames[quantity], word, kInvocationSpace);

  constexpr std::array kQuantities = {kLaneCount, kSubgroupId, kSubgroupCount};
  ByQuantity<DenseSet<Operation *>> readers;
  for (Quantity quantity : kQuantities)
    readers[quantity] = graph.findRunning(
        [&](Operation &op) { return getReadQuantity(op) == quantity; });
  // Cooperative matrices run only in groups of full subgroups.
  DenseSet<Operation *> matrixUsers = graph.findRunning(makesMatrix);

  DenseMap<Operation *, ByQuantity<Value>> quantitiesByKernel;
  for (LLVM::LLVMFuncOp kernel : graph.getKernels()) {
    ByQuantity<bool> isRead = {};
    for (Quantity quantity : kQuantities)
      isRead[quantity] = readers[quantity].contains(kernel);
    if (!llvm::is_contained(isRead, true))
      continue;
    Emitter e(&kernel.front().front(), helpers);
    ByQuantity<Value> &quantities = quantitiesByKernel[kernel] = emitQuantities(
        e, isRead, mayHaveRaggedRows(kernel) && !matrixUsers.contains(kernel));
    for (Quantity quantity : kQuantities)
      if (isRead[quantity] && variables[quantity])
        e.create<LLVM::StoreOp>(quantities[quantity],
                                e.addressOf(variables[quantity]));
  }

  for (Operation *read : reads) {
    Emitter e(read, helpers);
    Quantity quantity = *getReadQuantity(*read);
    Value value = quantitiesByKernel.lookup(read->getParentOp())[quantity];
    if (!value)
      value = e.create<LLVM::LoadOp>(word, e.addressOf(variables[quantity]));
    Value old = read->getResult(0);
    old.replaceAllUsesWith(e.resize(value, getWidth(old.getType())));
    read->erase();
  }
}

namespace {
struct CountLanes : impl::CountLanesPassBase<CountLanes> {
  using Base::Base;

  LogicalResult run(mlir::ModuleOp module) override {
    if (!getAnalysis<Inventory>().hasBuiltIn(
            [](BuiltIn variable) { return getQuantity(variable).has_value(); }))
      return leaveUnchanged();
    SmallVector<Operation *> reads = findOps(
        module, [](Operation *op) { return getReadQuantity(*op).has_value(); });
    if (reads.empty())
      markAllAnalysesPreserved();
    else
      Counter(module, useBallot).run(reads);
    return success();
  }
};
} // namespace

} // namespace mlir::spv::shader
