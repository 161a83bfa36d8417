//===- ExpandSeqCst.cpp - Sequential consistency for Vulkan ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Vulkan's strongest order is acquire and release, under which two work-items
// that each store a flag and then load the other's can both see the old value.
// But an update always reads the latest value, and so synchronizes with every
// earlier update of its address. If all sequentially consistent accesses are
// updates, they therefore have one order. Fences get theirs by updating a
// variable that they all share.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_EXPANDSEQCSTPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

using Ordering = LLVM::AtomicOrdering;

static StringRef getScopeName(Operation *op) {
  auto name = op->getAttrOfType<StringAttr>("syncscope");
  return name ? name.getValue() : StringRef();
}

/// The scope of a sequentially consistent fence; nothing for any other op.
static std::optional<Scope> getFenceScope(Operation *op) {
  if (isa<LLVM::FenceOp>(op) && getOrdering(op) == Ordering::seq_cst)
    return parseSyncScope(getScopeName(op));
  if (getInst(op) != Inst::MemoryBarrier)
    return std::nullopt;
  std::optional<APInt> scope = getConstant(op->getOperand(0));
  std::optional<APInt> semantics = getConstant(op->getOperand(1));
  if (semantics &&
      !bitEnumContainsAny(MemorySemantics(semantics->getLimitedValue()),
                          MemorySemantics::SequentiallyConsistent))
    return std::nullopt;
  return scope ? Scope(scope->getLimitedValue()) : Scope::Device;
}

static bool isSequentialAccess(Operation *op) {
  if (getOrdering(op) != Ordering::seq_cst || isa<LLVM::FenceOp>(op) ||
      parseSyncScope(getScopeName(op)) == Scope::Invocation)
    return false;
  // Memory that nothing writes needs no order.
  return !llvm::is_contained<unsigned>(
      {kConstantSpace, kUniformSpace, kPushConstantSpace},
      getSpace(getAccess(op)->getAddress()));
}

//===----------------------------------------------------------------------===//
// Fences
//===----------------------------------------------------------------------===//

/// Whether `op` may access memory that another work-item is changing.
static bool mayRace(Operation *op) {
  std::optional<Access> access = getAccess(op);
  return access ? access->isAtomic || access->isVolatile
                : isa<LLVM::CallOp>(op);
}

/// The fences that a racing access may precede, or else follow.
static SetVector<Operation *> findFencesNearRaces(LLVM::LLVMFuncOp function,
                                                  bool isForward) {
  SetVector<Operation *> fences;
  SetVector<Block *> reached;
  auto scan = [&](Block *block, bool hasRaced) {
    for (Operation &op : llvm::reverse_conditionally(*block, !isForward)) {
      hasRaced |= mayRace(&op);
      if (hasRaced && getFenceScope(&op))
        fences.insert(&op);
    }
    if (hasRaced && isForward)
      reached.insert_range(block->getSuccessors());
    else if (hasRaced)
      reached.insert_range(block->getPredecessors());
  };
  // Nothing is known about a function's callers.
  for (Block &block : function.getBody())
    scan(&block, !isKernel(function));
  for (size_t next = 0; next < reached.size(); ++next)
    scan(reached[next], true);
  return fences;
}

/// Only with a racing access on each side does a sequentially consistent fence
/// differ from one that acquires and releases.
static SmallVector<Operation *>
findFencesBetweenRaces(LLVM::LLVMFuncOp function) {
  SetVector<Operation *> followed = findFencesNearRaces(function, false);
  return llvm::filter_to_vector(
      findFencesNearRaces(function, true), [&](Operation *fence) {
        return followed.contains(fence) &&
               getFenceScope(fence) != Scope::Invocation;
      });
}

/// Accesses must be ordered against the fences too, so each gets one as well.
static void orderFences(mlir::ModuleOp module, ArrayRef<Operation *> fences,
                        ArrayRef<Operation *> accesses) {
  bool isInGroup = llvm::all_of(fences, [](Operation *fence) {
    return llvm::is_contained({Scope::Workgroup, Scope::Subgroup},
                              getFenceScope(fence));
  });
  Helpers helpers(module);
  Type word = IntegerType::get(module.getContext(), 32);
  LLVM::GlobalOp variable = helpers.addGlobal(
      "__spv_fence", word, isInGroup ? kLocalSpace : kGlobalSpace);
  for (Operation *op : llvm::concat<Operation *const>(fences, accesses)) {
    Emitter emit(op, helpers);
    // An addition cannot be mistaken for a load or a store.
    emit.create<LLVM::AtomicRMWOp>(LLVM::AtomicBinOp::add,
                                   emit.addressOf(variable),
                                   emit.constant(word, 1), Ordering::acq_rel,
                                   isInGroup ? "workgroup" : "device");
  }
}

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

namespace {
/// Updates the address of one access, as an integer of the same size.
class Updater {
public:
  Updater(Emitter &emit, Operation *access, Type type, LLVMLayout &layout)
      : emit(emit), access(access), type(type),
        bits(emit.getIntegerType(8 * layout.getStoreSize(type))) {}

  Value toBits(Value value) {
    if (isa<LLVM::LLVMPointerType>(type))
      return emit.create<LLVM::PtrToIntOp>(bits, value);
    return emit.bitcast(value, bits);
  }

  Value update(LLVM::AtomicBinOp operation, Value operand) {
    Access old = *getAccess(access);
    return emit.create<LLVM::AtomicRMWOp>(
        operation, old.getAddress(), operand, Ordering::acq_rel,
        getScopeName(access), unsigned(old.alignment), old.isVolatile);
  }

  /// Reads the latest value, by an update that changes nothing.
  Value read() {
    Value old = update(LLVM::AtomicBinOp::_or, emit.zero(bits));
    if (isa<LLVM::LLVMPointerType>(type))
      return emit.create<LLVM::IntToPtrOp>(type, old);
    return emit.bitcast(old, type);
  }

private:
  Emitter &emit;
  Operation *access;
  Type type, bits;
};
} // namespace

/// A compare-exchange that fails is only a load, which may be out of date. So
/// an update confirms the failure, or else shows that it must be tried again.
static Value confirmFailure(Emitter &emit, LLVM::AtomicCmpXchgOp exchange,
                            Updater &updater) {
  SmallVector<Value> outcome;
  emit.repeatUntil({}, [&](MutableArrayRef<Value>) {
    outcome = emit.members(emit.clone(*exchange)->getResult(0));
    outcome[0] = emit.ifThen(emit.bitNot(outcome[1]), outcome[0], [&] {
      return SmallVector<Value>{updater.read()};
    })[0];
    return emit.bitOr(
        outcome[1],
        emit.create<LLVM::ICmpOp>(Predicate::ne, outcome[0], exchange.getCmp())
            .getResult());
  });
  return emit.compose(exchange.getType(), outcome);
}

static Rewrite makeUpdate(Emitter &emit, Operation *op, LLVMLayout &layout) {
  if (auto load = dyn_cast<LLVM::LoadOp>(op))
    return Updater(emit, op, load.getType(), layout).read();
  if (auto store = dyn_cast<LLVM::StoreOp>(op)) {
    Updater updater(emit, op, store.getValue().getType(), layout);
    updater.update(LLVM::AtomicBinOp::xchg, updater.toBits(store.getValue()));
    return Rewrite::erase();
  }
  auto exchange = dyn_cast<LLVM::AtomicCmpXchgOp>(op);
  if (!exchange || exchange.getFailureOrdering() != Ordering::seq_cst)
    return Rewrite::keep();
  exchange.setSuccessOrdering(Ordering::acq_rel);
  exchange.setFailureOrdering(Ordering::monotonic);
  Updater updater(emit, op, exchange.getCmp().getType(), layout);
  return confirmFailure(emit, exchange, updater);
}

namespace {
struct ExpandSeqCst : impl::ExpandSeqCstPassBase<ExpandSeqCst> {
  LogicalResult run(mlir::ModuleOp module) override {
    SmallVector<Operation *> fences, accesses;
    auto isRelevant = [](Operation *op) {
      return getFenceScope(op) || isSequentialAccess(op);
    };
    SetVector<LLVM::LLVMFuncOp> fencing;
    for (Operation *op : findOps(module, isRelevant)) {
      if (getFenceScope(op))
        fencing.insert(op->getParentOfType<LLVM::LLVMFuncOp>());
      if (isSequentialAccess(op))
        accesses.push_back(op);
    }
    for (LLVM::LLVMFuncOp function : fencing)
      llvm::append_range(fences, findFencesBetweenRaces(function));
    if (!fences.empty())
      orderFences(module, fences, accesses);
    if (accesses.empty())
      return success();
    LLVMLayout layout(module);
    auto expand = [&](Emitter &emit, Operation *op) {
      return makeUpdate(emit, op, layout);
    };
    return failure(expandOps(module, isSequentialAccess, expand) ==
                   Outcome::Failed);
  }
};
} // namespace

} // namespace mlir::spv
