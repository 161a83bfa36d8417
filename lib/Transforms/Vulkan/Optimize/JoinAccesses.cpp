//===- JoinAccesses.cpp - Joins neighbouring accesses to a buffer ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A vector may start at any multiple of its size from the start of a binding,
// however the source aligned the buffer. So numbers that lie side by side can
// move together if their offset in the buffer is seen to be such a multiple.
// That saves instructions, and NVIDIA's driver checks the bounds of each
// access.
//
// A workgroup variable has one type, which its widest access decides. So its
// numbers are joined only if it is moved as vectors anyway.
//
//===----------------------------------------------------------------------===//

#include "Computations.h"

#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Analysis/Alignments.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Members.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

#include <map>

namespace mlir::spv {
#define GEN_PASS_DEF_JOINACCESSESPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

namespace {
/// An offset into a buffer, as a constant and a sum of values times factors.
/// It is right in its low 32 bits, which is all that a shader's offsets have.
class Offset {
public:
  /// Leaves `buffer` null unless `pointer` is plainly in one.
  Offset(Value pointer, LLVMLayout &layout);

  LLVM::AddressOfOp buffer;
  SmallVector<std::pair<Value, uint32_t>, 4> terms;
  uint32_t constant = 0;

private:
  void add(Value value, uint32_t factor);
  bool addParts(Operation *op, uint32_t factor);
  bool addExtension(Operation *shift, uint32_t factor);

  /// How many more operations to look through. The bound keeps this linear.
  int budget = 24;
};

/// Loads, or stores, of one width, whose offsets differ by constants.
struct Run {
  bool takes(const Offset &other, const Access &access) const {
    auto name = [](LLVM::AddressOfOp op) { return op.getGlobalNameAttr(); };
    return writes == access.writes && width == getWidth(access.type) &&
           name(offset.buffer) == name(other.buffer) &&
           offset.terms == other.terms;
  }

  bool isInGroup() const {
    return getSpace(offset.buffer->getResult(0)) == kLocalSpace;
  }

  Offset offset;
  unsigned width;
  bool writes;
  /// By the constant of their offset.
  std::map<uint32_t, Operation *> accesses = {};
};

class Joiner {
public:
  Joiner(LLVM::LLVMFuncOp function, SymbolTable &symbols,
         const Computations &computations, LLVMLayout &layout)
      : function(function), symbols(symbols), computations(computations),
        layout(layout) {}

  void run();

private:
  void noteVectors(Operation *op);
  bool mayJoinIn(LLVM::AddressOfOp buffer) const;
  void visit(Operation *op);
  void closeRuns(function_ref<bool(const Run &)> ends);
  void divide(const Run &run);

  LLVM::LLVMFuncOp function;
  SymbolTable &symbols;
  const Computations &computations;
  LLVMLayout &layout;
  std::optional<Alignments> alignments;
  /// The workgroup variables that have an access of the widest kind.
  DenseSet<Attribute> holdingVectors;
  SmallVector<Run> open;
  /// The place of each access in the order of the code.
  DenseMap<Operation *, unsigned> positions;
  /// The lanes of each vector to be. A load's may have gaps, which are null.
  SmallVector<SmallVector<Operation *, 4>> vectors;
};
} // namespace

Offset::Offset(Value pointer, LLVMLayout &layout) {
  while (--budget > 0) {
    Operation *op = pointer.getDefiningOp();
    if (auto address = dyn_cast_or_null<LLVM::GEPOp>(op)) {
      GEPOffset step = layout.getOffset(address);
      constant += step.constant;
      for (auto [index, stride] : step.terms)
        add(index, stride);
    } else if (!isa_and_present<LLVM::AddrSpaceCastOp>(op)) {
      buffer = dyn_cast_or_null<LLVM::AddressOfOp>(op);
      return;
    }
    pointer = op->getOperand(0);
  }
}

/// LLVM extends and scales a low word as `((x << up) + addend) >> down`.
bool Offset::addExtension(Operation *shift, uint32_t factor) {
  Value shifted = shift->getOperand(0);
  std::optional<APInt> addend = APInt::getZero(64);
  if (auto sum = shifted.getDefiningOp<LLVM::AddOp>()) {
    addend = getConstant(sum.getRhs());
    shifted = sum.getLhs();
  }
  auto first = shifted.getDefiningOp<LLVM::ShlOp>();
  std::optional<APInt> up = first ? getConstant(first.getRhs()) : std::nullopt;
  std::optional<APInt> down = getConstant(shift->getOperand(1));
  if (getWidth(shifted) != 64 || !addend || !up || !down || down->ugt(32) ||
      up->ult(*down))
    return false;
  add(first.getLhs(), APInt(32, factor).shl(*up - *down).getZExtValue());
  constant += addend->lshr(*down).getZExtValue() * factor;
  return true;
}

bool Offset::addParts(Operation *op, uint32_t factor) {
  using namespace LLVM;
  if (isa<SExtOp, ZExtOp, TruncOp>(op) && getWidth(op->getOperand(0)) >= 32) {
    add(op->getOperand(0), factor);
    return true;
  }
  if (auto bits = dyn_cast<OrOp>(op);
      isa<AddOp, SubOp>(op) || (bits && bits.getIsDisjoint())) {
    add(op->getOperand(0), factor);
    add(op->getOperand(1), isa<SubOp>(op) ? -factor : factor);
    return true;
  }
  if (isa<AShrOp>(op))
    return addExtension(op, factor);
  std::optional<APInt> known =
      isa<MulOp, ShlOp>(op) ? getConstant(op->getOperand(1)) : std::nullopt;
  if (known)
    add(op->getOperand(0), (isa<MulOp>(op) ? known->trunc(32) * factor
                                           : APInt(32, factor).shl(*known))
                               .getZExtValue());
  return known.has_value();
}

void Offset::add(Value value, uint32_t factor) {
  if (std::optional<APInt> known = getConstant(value)) {
    constant += known->sextOrTrunc(32).getZExtValue() * factor;
    return;
  }
  // Narrower arithmetic wraps before it reaches bit 32.
  Operation *op = value.getDefiningOp();
  if (!op || --budget <= 0 || getWidth(value) < 32 || !addParts(op, factor))
    terms.emplace_back(value, factor);
}

/// Finds the aligned vectors that the accesses of `run` fill, the widest first.
void Joiner::divide(const Run &run) {
  if (run.accesses.size() < 2)
    return;
  uint64_t widest = kMaxAccessSize, laneSize = run.width / 8;
  for (auto [value, factor] : run.offset.terms) {
    if (factor % widest == 0)
      continue;
    if (!alignments)
      alignments.emplace(function, symbols, layout);
    widest = llvm::MinAlign(widest, factor * alignments->get(value));
  }
  auto findAt = [&](uint32_t offset) {
    auto found = run.accesses.find(offset);
    return found == run.accesses.end() ? nullptr : found->second;
  };
  uint64_t done = 0;
  for (uint32_t start : llvm::make_first_range(run.accesses))
    for (uint64_t size = llvm::MinAlign(widest, start);
         start >= done && size >= std::max<uint64_t>(2 * laneSize, 4);
         size /= 2) {
      SmallVector<Operation *, 4> lanes;
      for (uint64_t at = 0; at < size; at += laneSize)
        lanes.push_back(findAt(start + at));
      // Past its last lane, a load could leave the buffer.
      if (run.writes ? llvm::is_contained(lanes, nullptr) : !lanes.back())
        continue;
      vectors.push_back(std::move(lanes));
      done = start + size;
    }
}

void Joiner::closeRuns(function_ref<bool(const Run &)> ends) {
  llvm::erase_if(open, [&](const Run &run) {
    if (!ends(run))
      return false;
    divide(run);
    return true;
  });
}

void Joiner::noteVectors(Operation *op) {
  std::optional<Access> access = getAccess(op);
  if (access && isa<VectorType>(access->type) &&
      getSpace(access->getAddress()) == kLocalSpace &&
      layout.getStoreSize(access->type) == kMaxAccessSize &&
      access->alignment >= kMaxAccessSize)
    if (LLVM::AddressOfOp variable =
            Offset(access->getAddress(), layout).buffer)
      holdingVectors.insert(variable.getGlobalNameAttr());
}

bool Joiner::mayJoinIn(LLVM::AddressOfOp buffer) const {
  if (!buffer)
    return false;
  FlatSymbolRefAttr name = buffer.getGlobalNameAttr();
  auto global = symbols.lookup<LLVM::GlobalOp>(name.getAttr());
  return holdingVectors.contains(name) ||
         (global && spvk::kBinding.get(global) &&
          global.getAddrSpace() != kUniformSpace);
}

/// Loads move up to the first of their vector, and stores down to the last. So
/// a run ends at whatever they may not pass.
void Joiner::visit(Operation *op) {
  // The bound keeps this linear.
  constexpr size_t kMaxOpenRuns = 16;
  auto all = [](const Run &) { return true; };
  std::optional<Access> access = getAccess(op);
  if (!access || !getMovedType(op) || access->isAtomic || access->isVolatile) {
    if (!open.empty() && !computations.contains(op))
      closeRuns(all);
    return;
  }
  Value root = getRoot(access->getAddress());
  bool isInGroup = getSpace(root) == kLocalSpace;
  if (root.getDefiningOp<LLVM::AllocaOp>() ||
      (isInGroup && holdingVectors.empty()))
    return;
  Offset offset(access->getAddress(), layout);
  bool mayJoin = mayJoinIn(offset.buffer) && access->type.isIntOrFloat() &&
                 offset.constant % layout.getSize(access->type) == 0;
  closeRuns([&](const Run &run) {
    if (mayJoin && run.takes(offset, *access))
      return run.accesses.count(offset.constant) != 0;
    bool mayOverlap =
        isInGroup == run.isInGroup() || getSpace(root) == kGenericSpace;
    return (mayOverlap && (run.writes || access->writes)) ||
           open.size() >= kMaxOpenRuns;
  });
  if (!mayJoin)
    return;
  Run *run = llvm::find_if(
      open, [&](const Run &each) { return each.takes(offset, *access); });
  if (run == open.end())
    run =
        &open.emplace_back(Run{offset, getWidth(access->type), access->writes});
  run->accesses[offset.constant] = op;
  positions.try_emplace(op, positions.size());
}

/// Replaces `lanes` by one access, in the place of lane `anchor`.
static void join(ArrayRef<Operation *> lanes, size_t anchor) {
  Emitter emit(lanes[anchor]);
  Access access = *getAccess(lanes[anchor]);
  unsigned width = getWidth(access.type), size = width / 8 * lanes.size();
  Address address = {
      emit.elementAddress(access.getAddress(), access.type,
                          emit.word(-static_cast<int64_t>(anchor))),
      size};
  // Drivers move bytes and halves fastest as words.
  bool isPacked = width < 32;
  Type lane = isPacked ? emit.getIntegerType(width) : access.type;
  SmallVector<Value> values;
  if (access.writes) {
    for (Operation *store : lanes)
      values.push_back(emit.bitcast(store->getOperand(0), lane));
    address.store(
        emit, emit.joinLanes(isPacked ? packWords(emit, values) : values), 0);
  } else {
    Type type = isPacked ? getVectorOrScalar(emit.getI32Type(), size / 4)
                         : getVectorOrScalar(lane, lanes.size());
    values = emit.lanes(address.load(emit, type, 0));
    if (isPacked)
      values = unpackWords(emit, values, lane);
    for (auto [load, value] : llvm::zip_equal(lanes, values))
      if (load)
        load->getResult(0).replaceAllUsesWith(
            emit.bitcast(value, getMovedType(load)));
  }
  for (Operation *old : lanes)
    if (old)
      old->erase();
}

void Joiner::run() {
  for (Operation &op : function.getOps())
    noteVectors(&op);
  for (Block &block : function) {
    for (Operation &op : block)
      visit(&op);
    closeRuns([](const Run &) { return true; });
  }
  for (ArrayRef<Operation *> lanes : vectors) {
    bool writes = isa<LLVM::StoreOp>(lanes.front());
    size_t anchor = 0;
    for (auto [index, lane] : llvm::enumerate(lanes))
      if (lane && writes == (positions[lane] > positions[lanes[anchor]]))
        anchor = index;
    join(lanes, anchor);
  }
}

namespace {
struct JoinAccesses : impl::JoinAccessesPassBase<JoinAccesses> {
  LogicalResult run(ModuleOp module) override {
    CallGraph graph(module);
    Computations computations(graph);
    forEachShare(module, [&](ArrayRef<LLVM::LLVMFuncOp> functions) {
      LLVMLayout layout(module);
      for (LLVM::LLVMFuncOp function : functions)
        Joiner(function, graph.getSymbols(), computations, layout).run();
    });
    return success();
  }
};
} // namespace

} // namespace mlir::spv
