//===- PromoteAllocas.cpp - Turns private variables into values -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//
// MLIR's SROA follows the types of GEPs, which optimized IR no longer has, and
// its mem2reg walks the whole function for each variable. Here a variable is
// split by offsets, and each part costs as much as the blocks where it is live.
//
//===----------------------------------------------------------------------===//

#include "Members.h"
#include "SpvDialect/Conversion/LogicalPointers/Passes.h"
#include "SpvDialect/Conversion/Parallel.h"

namespace mlir::spv {
#define GEN_PASS_DEF_PROMOTEALLOCASPASS
#include "SpvDialect/Conversion/LogicalPointers/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::pointers {

/// Each round can free the variables whose addresses the last one's held.
constexpr unsigned kMaxRounds = 8;
/// A copy or an aggregate is split into at most this many accesses.
constexpr size_t kMaxParts = 64;

namespace {

struct Use {
  Operation *op;
  uint64_t offset;
};

/// A scalar or a vector inside a variable.
struct Part {
  Type type;
  uint64_t offset;
};

/// The loads and stores of one part, each block's together and in order.
struct Slot {
  Type type;
  SmallVector<Operation *> accesses = {};
};

/// Finds the value that each load of a slot sees.
class Renamer {
public:
  Renamer(const Slot &slot, const DenseMap<Block *, unsigned> &blockOrder)
      : slot(slot), blockOrder(blockOrder) {}

  void run();

private:
  /// A value, the contents at the start of a block, or the same as another.
  struct Node {
    unsigned same;
    Value value = {};
    Block *block = nullptr;
    SmallVector<unsigned, 2> incoming = {};
  };
  static constexpr unsigned kUndefined = 0;

  unsigned addNode(Value value, Block *block = nullptr) {
    nodes.push_back({static_cast<unsigned>(nodes.size()), value, block});
    return nodes.size() - 1;
  }
  unsigned find(unsigned node) {
    while (nodes[node].same != node)
      node = nodes[node].same = nodes[nodes[node].same].same;
    return node;
  }
  unsigned getAtStart(Block *block);
  bool removeIfTrivial(unsigned phi);

  const Slot &slot;
  const DenseMap<Block *, unsigned> &blockOrder;
  std::vector<Node> nodes;
  SmallVector<unsigned> phis;
  llvm::SmallDenseMap<Block *, unsigned> atStart, atEnd;
};

class Promoter {
public:
  Promoter(ModuleOp module) : layout(module), helpers(module) {}

  void run(LLVM::LLVMFuncOp function);

private:
  bool collectUses(LLVM::AllocaOp variable, SmallVectorImpl<Use> &uses);
  bool collectParts(Type type, uint64_t offset, uint64_t begin, uint64_t end,
                    SmallVectorImpl<Part> &parts);
  bool splitUse(LLVM::AllocaOp variable, Use use);
  void addSlots(LLVM::AllocaOp variable);
  uint64_t getSize(Type type) {
    return isa<LLVM::LLVMTargetExtType>(type) || legalize::isAggregate(type)
               ? layout.getSize(type)
               : legalize::getStoreSize(type, layout);
  }

  LLVMLayout layout;
  legalize::Helpers helpers;
  SmallVector<Slot> slots;
  DenseMap<Operation *, unsigned> slotOfAccess;
};

} // namespace

//===----------------------------------------------------------------------===//
// From a slot to values
//===----------------------------------------------------------------------===//

unsigned Renamer::getAtStart(Block *block) {
  if (block->isEntryBlock())
    return kUndefined;
  // What only the entry block stores needs no search.
  if (atEnd.size() == 1 && atEnd.begin()->first->isEntryBlock())
    return atEnd.begin()->second;
  auto [entry, isNew] = atStart.try_emplace(block, nodes.size());
  if (isNew)
    phis.push_back(addNode({}, block));
  return entry->second;
}

bool Renamer::removeIfTrivial(unsigned phi) {
  if (find(phi) != phi)
    return false;
  std::optional<unsigned> only;
  for (unsigned input : nodes[phi].incoming) {
    input = find(input);
    if (input != phi && input != only.value_or(input))
      return false;
    if (input != phi)
      only = input;
  }
  nodes[phi].same = only.value_or(kUndefined);
  return true;
}

void Renamer::run() {
  Operation *first = slot.accesses.front();
  auto entry = OpBuilder::atBlockBegin(&first->getParentRegion()->front());
  addNode(LLVM::UndefOp::create(entry, first->getLoc(), slot.type));

  llvm::SmallDenseMap<Value, unsigned> nodeOfValue;
  auto getNode = [&](Value value) {
    auto [known, isNew] = nodeOfValue.try_emplace(value, nodes.size());
    return isNew ? addNode(value) : known->second;
  };
  SmallVector<Operation *> exposed;
  for (Operation *op : slot.accesses) {
    if (isa<LLVM::StoreOp>(op)) {
      atEnd[op->getBlock()] = getNode(op->getOperand(0));
      continue;
    }
    unsigned load = getNode(op->getResult(0));
    if (auto stored = atEnd.find(op->getBlock()); stored != atEnd.end())
      nodes[load].same = stored->second;
    else
      exposed.push_back(op);
  }
  for (Operation *load : exposed) {
    unsigned start = getAtStart(load->getBlock());
    nodes[getNode(load->getResult(0))].same = start;
  }
  // The list grows while it is read.
  for (size_t next = 0; next != phis.size();) {
    unsigned phi = phis[next++];
    for (Block *from : nodes[phi].block->getPredecessors()) {
      auto stored = atEnd.find(from);
      unsigned input =
          stored != atEnd.end() ? stored->second : getAtStart(from);
      nodes[phi].incoming.push_back(input);
    }
  }

  llvm::sort(phis, [&](unsigned lhs, unsigned rhs) {
    return blockOrder.at(nodes[lhs].block) < blockOrder.at(nodes[rhs].block);
  });
  for (size_t removed = 1; removed;)
    removed = llvm::count_if(
        phis, [&](unsigned phi) { return removeIfTrivial(phi); });
  llvm::erase_if(phis, [&](unsigned phi) { return find(phi) != phi; });

  for (unsigned phi : phis)
    nodes[phi].value =
        nodes[phi].block->addArgument(slot.type, first->getLoc());
  for (unsigned phi : phis)
    for (auto [edge, input] :
         llvm::zip(nodes[phi].block->getUses(), nodes[phi].incoming))
      cast<BranchOpInterface>(edge.getOwner())
          .getSuccessorOperands(edge.getOperandNumber())
          .append(nodes[find(input)].value);
  for (Operation *op : slot.accesses)
    if (isa<LLVM::LoadOp>(op))
      op->getResult(0).replaceAllUsesWith(
          nodes[find(getNode(op->getResult(0)))].value);
  for (Operation *op : slot.accesses)
    op->erase();
}

//===----------------------------------------------------------------------===//
// From a variable to slots
//===----------------------------------------------------------------------===//

/// Fails unless every use is a plain access at a constant offset.
bool Promoter::collectUses(LLVM::AllocaOp variable,
                           SmallVectorImpl<Use> &uses) {
  SmallVector<Use> addresses = {{variable, 0}};
  while (!addresses.empty()) {
    auto [address, offset] = addresses.pop_back_val();
    for (OpOperand &use : address->getUses()) {
      Operation *user = use.getOwner();
      if (isa<LLVM::AddrSpaceCastOp, LLVM::BitcastOp>(user)) {
        addresses.push_back({user, offset});
      } else if (auto gep = dyn_cast<LLVM::GEPOp>(user)) {
        GEPOffset step = layout.getOffset(gep);
        if (!step.terms.empty() || isa<VectorType>(gep.getType()))
          return false;
        addresses.push_back({user, offset + step.constant});
      } else if (isa<LLVM::LoadOp, LLVM::StoreOp, LLVM::MemcpyOp,
                     LLVM::MemsetOp>(user)) {
        if (getAddress(user, layout).isVolatile ||
            (isa<LLVM::StoreOp>(user) && use.getOperandNumber() == 0))
          return false;
        uses.push_back({user, offset});
      } else if (!isa<LLVM::DbgDeclareOp, LLVM::DbgValueOp>(user)) {
        return false;
      }
    }
  }
  return true;
}

/// Lists the parts of `type`, which lies at `offset`, within a range of bytes.
bool Promoter::collectParts(Type type, uint64_t offset, uint64_t begin,
                            uint64_t end, SmallVectorImpl<Part> &parts) {
  uint64_t size = layout.getSize(type);
  if (offset >= end || offset + size <= begin || size == 0)
    return true;
  if (!legalize::isAggregate(type)) {
    parts.push_back({type, offset});
    return offset >= begin && offset + size <= end && parts.size() <= kMaxParts;
  }
  uint64_t count = getMemberCount(type);
  return count <= kMaxParts &&
         llvm::all_of(llvm::seq(count), [&](uint64_t index) {
           return collectParts(getMemberType(type, index),
                               offset + getMemberOffset(type, index, layout),
                               begin, end, parts);
         });
}

/// Whether every bit of a value's memory belongs to the value.
static bool fillsItsMemory(Type type, LLVMLayout &layout) {
  Type scalar = legalize::getScalarType(type);
  if (!scalar.isIntOrFloat())
    return isa<LLVM::LLVMPointerType, LLVM::LLVMTargetExtType>(type);
  return legalize::getWidth(type) *
             std::max<uint64_t>(getMemberCount(type), 1) ==
         8 * layout.getSize(type);
}

/// Replaces a use of several parts by a use of each.
bool Promoter::splitUse(LLVM::AllocaOp variable, Use use) {
  Operation *op = use.op;
  Emitter emit(op, helpers);
  SmallVector<Part> parts;
  if (Type type = getMovedType(op)) {
    if (!legalize::isAggregate(type) ||
        !collectParts(type, 0, 0, layout.getSize(type), parts))
      return false;
    if (Value loaded = accessByMembers(emit, op, layout))
      op->getResult(0).replaceAllUsesWith(loaded);
    op->erase();
    return true;
  }

  std::optional<APInt> length = legalize::getConstant(op->getOperand(2));
  std::optional<APInt> filler = legalize::getConstant(op->getOperand(1));
  if (!length || length->ugt(kMaxParts * 16) ||
      (isa<LLVM::MemsetOp>(op) && (!filler || !filler->isZero())))
    return false;
  uint64_t end = use.offset + length->getZExtValue();
  if (!collectParts(variable.getElemType(), 0, use.offset, end, parts))
    return false;
  // A union may keep data in what its type calls padding.
  llvm::erase_if(parts,
                 [&](Part part) { return !fillsItsMemory(part.type, layout); });
  SmallVector<Part> tiles;
  for (uint64_t at = use.offset, next = 0; at < end;) {
    bool isPart = next < parts.size() && parts[next].offset == at;
    tiles.push_back(isPart ? parts[next++]
                           : Part{emit.getBuilder().getI8Type(), at});
    at += layout.getSize(tiles.back().type);
  }
  if (tiles.size() > kMaxParts)
    return false;
  for (auto [type, offset] : tiles) {
    offset -= use.offset;
    Value value = isa<LLVM::MemsetOp>(op)
                      ? emit.zero(type)
                      : getAddress(op, layout, 1).load(emit, type, offset);
    getAddress(op, layout).store(emit, value, offset);
  }
  op->erase();
  return true;
}

/// Describes the variable by the values that are stored to all of it.
static void describeValues(LLVM::AllocaOp variable, ArrayRef<Use> uses) {
  for (Operation *user : variable->getUsers()) {
    auto declare = dyn_cast<LLVM::DbgDeclareOp>(user);
    for (Use use : declare ? uses : ArrayRef<Use>()) {
      auto store = dyn_cast<LLVM::StoreOp>(use.op);
      if (!store || store.getValue().getType() != variable.getElemType())
        continue;
      OpBuilder builder(store);
      LLVM::DbgValueOp::create(builder, declare.getLoc(), store.getValue(),
                               declare.getVarInfo(), declare.getLocationExpr());
    }
  }
}

static void eraseDebugUses(Operation *variable) {
  for (Operation *user : llvm::make_early_inc_range(variable->getUsers()))
    if (isa<LLVM::DbgDeclareOp, LLVM::DbgValueOp>(user))
      user->erase();
}

void Promoter::addSlots(LLVM::AllocaOp variable) {
  SmallVector<Use> uses;
  if (!collectUses(variable, uses))
    return;
  llvm::sort(uses, [](Use lhs, Use rhs) { return lhs.offset < rhs.offset; });
  // Only the same type, or the same bits in another type, may overlap.
  for (auto [index, use] : llvm::enumerate(uses)) {
    Type type = getMovedType(use.op);
    if (!type)
      return;
    if (index == 0)
      continue;
    Use previous = uses[index - 1];
    Type other = getMovedType(previous.op);
    auto isPlain = [&](Type each) {
      return legalize::getScalarType(each).isIntOrFloat() &&
             fillsItsMemory(each, layout);
    };
    if (previous.offset != use.offset
            ? use.offset - previous.offset < getSize(other)
            : type != other && !(isPlain(type) && isPlain(other) &&
                                 getSize(type) == getSize(other)))
      return;
  }

  describeValues(variable, uses);
  eraseDebugUses(variable);
  for (auto [index, use] : llvm::enumerate(uses)) {
    if (index == 0 || uses[index - 1].offset != use.offset)
      slots.emplace_back();
    slotOfAccess[use.op] = slots.size() - 1;
  }
}

void Promoter::run(LLVM::LLVMFuncOp function) {
  SmallVector<Block *> blocks = getLiveBlocks(function);
  for (Block *block : blocks)
    for (Operation &op : llvm::make_early_inc_range(*block))
      if (isa<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp>(op))
        op.erase();

  DenseMap<Block *, unsigned> blockOrder;

  for (unsigned round = 0; round < kMaxRounds; ++round) {
    simplifyValues(blocks);
    auto variables = llvm::to_vector(function.front().getOps<LLVM::AllocaOp>());
    for (LLVM::AllocaOp variable : variables) {
      SmallVector<Use> uses;
      DenseSet<Operation *> seen;
      if (collectUses(variable, uses))
        for (Use use : uses)
          if (seen.insert(use.op).second)
            splitUse(variable, use);
    }
    slots.clear();
    slotOfAccess.clear();
    llvm::for_each(variables, [&](auto variable) { addSlots(variable); });
    if (slots.empty())
      return;
    for (auto [index, block] : llvm::enumerate(blocks))
      blockOrder[block] = index;

    // A slot takes the type of its first access, and the others get a cast.
    for (Block *block : blocks) {
      for (Operation &op : llvm::make_early_inc_range(*block)) {
        auto found = slotOfAccess.find(&op);
        if (found == slotOfAccess.end())
          continue;
        Slot &slot = slots[found->second];
        slot.accesses.push_back(&op);
        Type type = getMovedType(&op);
        if (!slot.type)
          slot.type = type;
        if (type == slot.type)
          continue;
        Emitter emit(&op, helpers);
        if (isa<LLVM::StoreOp>(op)) {
          op.setOperand(
              0, emit.create<LLVM::BitcastOp>(slot.type, op.getOperand(0)));
          continue;
        }
        Value loaded = op.getResult(0);
        loaded.setType(slot.type);
        emit.getBuilder().setInsertionPointAfter(&op);
        auto cast = emit.create<LLVM::BitcastOp>(type, loaded);
        loaded.replaceAllUsesExcept(cast, cast);
      }
    }
    for (const Slot &slot : slots)
      Renamer(slot, blockOrder).run();
  }
  simplifyValues(blocks);
}

namespace {
struct PromoteAllocas : impl::PromoteAllocasPassBase<PromoteAllocas> {
  void runOnOperation() override {
    forEachShare(getOperation(), [&](ArrayRef<LLVM::LLVMFuncOp> functions) {
      Promoter promoter(getOperation());
      for (LLVM::LLVMFuncOp function : functions)
        promoter.run(function);
    });
  }
};
} // namespace

} // namespace mlir::spv::pointers
