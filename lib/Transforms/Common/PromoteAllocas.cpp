//===- PromoteAllocas.cpp - Turns private variables into values -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR's SROA follows the types of GEPs, which optimized IR no longer has, and
// its mem2reg walks the whole function for each variable. Here a variable is
// split by offsets. Each part gets its phis at the iterated dominance frontier
// of its stores, so its cost does not depend on the blocks that it only
// crosses.
//
// Many variables can still need quadratically many phi operands, as when each
// of many exits has changed one of them. So each function has a budget of
// steps. What is left when that runs out stays in memory, which is just as
// right.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Analysis/Inventory.h"
#include "SpvDialect/Kernel/Rewrite/Members.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/Simplify.h"
#include "SpvDialect/Transforms/Common/Passes.h"
#include "mlir/IR/Dominance.h"

namespace mlir::spv {
#define GEN_PASS_DEF_PROMOTEALLOCASPASS
#include "SpvDialect/Transforms/Common/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv {

/// Each round can free the variables whose addresses the last one's held.
constexpr unsigned kMaxRounds = 8;
/// A copy or an aggregate is split into at most this many accesses.
constexpr size_t kMaxParts = 64;
/// A function's budget, in which following one edge is a step.
constexpr int64_t kBaseSteps = 100'000, kStepsPerOperation = 64;
/// A phi's operand costs more, since all later passes handle it too.
constexpr int64_t kStepsPerOperand = 8;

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

/// What all the slots of a function share. It is computed when first needed.
class ControlFlow {
public:
  ControlFlow(Region &body, int64_t budget) : budget(budget), body(body) {}

  /// The block's place in the dominator tree, with its numbers.
  DominanceInfoNode *getNode(Block *block);
  /// Completes `frontiers`, as long as `spend` allows another step.
  bool findFrontiers(function_ref<bool()> spend);

  /// For each block, the joins at which its dominance ends.
  DenseMap<Block *, SmallVector<Block *, 2>> frontiers;
  int64_t budget;

private:
  Region &body;
  std::optional<DominanceInfo> dominance;
  /// The first block that is not yet in the frontiers.
  Region::iterator nextJoin = body.begin();
};

/// Finds the value that each load of a slot sees.
class Renamer {
public:
  Renamer(const Slot &slot, ControlFlow &flow) : slot(slot), flow(flow) {}

  /// Returns false, and changes nothing, if the slot is too costly.
  bool run();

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
  bool findJoins();
  void indexDefinitions();
  unsigned getPhi(Block *block);
  unsigned getAtStart(Block *block);
  unsigned getAtEnd(Block *block);
  bool removeIfTrivial(unsigned phi);
  bool resolvePhis();
  /// Whether the slot may go on after these steps. A handle always may, since a
  /// shader cannot keep one in memory.
  bool spend(size_t steps) {
    flow.budget -= static_cast<int64_t>(steps);
    return flow.budget >= 0 || isa<LLVM::LLVMTargetExtType>(slot.type);
  }

  const Slot &slot;
  ControlFlow &flow;
  std::vector<Node> nodes;
  SmallVector<unsigned> phis;
  /// The last store of each block that has one.
  llvm::SmallDenseMap<Block *, unsigned> stored;
  /// The blocks where different stores meet. Each gets its phi, in place of
  /// kUndefined, once a load depends on it.
  llvm::SmallDenseMap<Block *, unsigned> joins;
  /// From each number of the dominator tree on, the nearest dominating block
  /// with a store or a join, or null.
  SmallVector<std::pair<unsigned, Block *>> definitions;
};

class Promoter {
public:
  Promoter(ModuleOp module) : layout(module) {}

  void run(LLVM::LLVMFuncOp function);

private:
  bool collectUses(LLVM::AllocaOp variable, SmallVectorImpl<Use> &uses);
  bool collectParts(Type type, uint64_t offset, uint64_t begin, uint64_t end,
                    SmallVectorImpl<Part> &parts);
  bool splitUse(LLVM::AllocaOp variable, Use use);
  void addSlots(LLVM::AllocaOp variable);
  uint64_t getSize(Type type) {
    return isa<LLVM::LLVMTargetExtType>(type) || isAggregate(type)
               ? layout.getSize(type)
               : layout.getStoreSize(type);
  }

  LLVMLayout layout;
  SmallVector<Slot> slots;
  DenseMap<Operation *, unsigned> slotOfAccess;
};

} // namespace

//===----------------------------------------------------------------------===//
// From a slot to values
//===----------------------------------------------------------------------===//

DominanceInfoNode *ControlFlow::getNode(Block *block) {
  if (!dominance)
    dominance.emplace().getDomTree(&body).updateDFSNumbers();
  return dominance->getNode(block);
}

bool ControlFlow::findFrontiers(function_ref<bool()> spend) {
  for (; nextJoin != body.end(); ++nextJoin) {
    if (!spend())
      return false;
    Block *join = &*nextJoin;
    DominanceInfoNode *dominator = getNode(join)->getIDom();
    for (Block *from : join->getPredecessors()) {
      for (DominanceInfoNode *node = getNode(from); node != dominator;
           node = node->getIDom()) {
        SmallVector<Block *, 2> &frontier = frontiers[node->getBlock()];
        if (!frontier.empty() && frontier.back() == join)
          break;
        frontier.push_back(join);
        --budget;
      }
    }
  }
  return true;
}

bool Renamer::findJoins() {
  // Most variables have a scope, which starts with a store. No load can depend
  // on a join outside it.
  Operation *first = slot.accesses.front();
  DominanceInfoNode *scope = flow.getNode(first->getBlock());
  auto isInScope = [&](Block *block) {
    DominanceInfoNode *node = flow.getNode(block);
    return node->getDFSNumIn() >= scope->getDFSNumIn() &&
           node->getDFSNumOut() <= scope->getDFSNumOut();
  };
  bool hasScope = isa<LLVM::StoreOp>(first) &&
                  llvm::all_of(slot.accesses, [&](Operation *access) {
                    return isInScope(access->getBlock());
                  });
  if (hasScope && stored.size() == 1)
    return true;
  if (!flow.findFrontiers([&] { return spend(0); }))
    return false;

  auto pending = llvm::to_vector(stored.keys());
  size_t steps = 0;
  while (!pending.empty() && spend(0)) {
    for (Block *join : flow.frontiers[pending.pop_back_val()]) {
      ++steps;
      if ((!hasScope || isInScope(join)) &&
          joins.try_emplace(join, kUndefined).second && !stored.contains(join))
        pending.push_back(join);
    }
  }
  return spend(steps);
}

void Renamer::indexDefinitions() {
  SmallVector<DominanceInfoNode *> sorted, open;
  for (Block *block : llvm::concat<Block *const>(stored.keys(), joins.keys()))
    sorted.push_back(flow.getNode(block));
  llvm::sort(sorted, [](DominanceInfoNode *lhs, DominanceInfoNode *rhs) {
    return lhs->getDFSNumIn() < rhs->getDFSNumIn();
  });
  auto closeBefore = [&](unsigned number) {
    while (!open.empty() && open.back()->getDFSNumOut() < number) {
      unsigned end = open.pop_back_val()->getDFSNumOut();
      definitions.emplace_back(end, open.empty() ? nullptr
                                                 : open.back()->getBlock());
    }
  };
  definitions.emplace_back(0, nullptr);
  for (DominanceInfoNode *node : sorted) {
    closeBefore(node->getDFSNumIn());
    definitions.emplace_back(node->getDFSNumIn(), node->getBlock());
    open.push_back(node);
  }
  closeBefore(UINT_MAX);
}

unsigned Renamer::getPhi(Block *block) {
  unsigned &phi = joins[block];
  if (phi == kUndefined)
    phis.push_back(phi = addNode({}, block));
  return phi;
}

unsigned Renamer::getAtStart(Block *block) {
  if (block->isEntryBlock())
    return kUndefined;
  return joins.contains(block)
             ? getPhi(block)
             : getAtEnd(flow.getNode(block)->getIDom()->getBlock());
}

unsigned Renamer::getAtEnd(Block *block) {
  unsigned number = flow.getNode(block)->getDFSNumIn();
  Block *source = std::prev(llvm::partition_point(definitions, [&](auto entry) {
                    return entry.first <= number;
                  }))->second;
  if (!source)
    return kUndefined;
  auto store = stored.find(source);
  return store != stored.end() ? store->second : getPhi(source);
}

bool Renamer::removeIfTrivial(unsigned phi) {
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

/// Finds the inputs of `phis`, and keeps the phis that have a choice.
bool Renamer::resolvePhis() {
  // The list grows while it is read.
  for (size_t next = 0; next != phis.size();) {
    unsigned phi = phis[next++];
    for (Block *from : nodes[phi].block->getPredecessors()) {
      if (!spend(1))
        return false;
      unsigned input = getAtEnd(from);
      nodes[phi].incoming.push_back(input);
    }
  }

  // A phi may become trivial through an earlier one, or through a later one.
  for (size_t before = 0; before != phis.size();) {
    before = phis.size();
    llvm::erase_if(phis, [&](unsigned phi) { return removeIfTrivial(phi); });
    std::reverse(phis.begin(), phis.end());
    if (!spend(phis.size()))
      return false;
  }
  // To add an operand, a branch restates where those of each successor start.
  for (unsigned phi : phis)
    for (BlockOperand &edge : nodes[phi].block->getUses())
      if (!spend(kStepsPerOperand + edge.getOwner()->getNumSuccessors()))
        return false;
  return true;
}

bool Renamer::run() {
  addNode({});
  llvm::SmallDenseMap<Value, unsigned> nodeOfValue;
  auto getNode = [&](Value value) {
    auto [known, isNew] = nodeOfValue.try_emplace(value, nodes.size());
    return isNew ? addNode(value) : known->second;
  };
  SmallVector<Operation *> exposed;
  for (Operation *op : slot.accesses) {
    if (isa<LLVM::StoreOp>(op)) {
      stored[op->getBlock()] = getNode(op->getOperand(0));
      continue;
    }
    unsigned load = getNode(op->getResult(0));
    if (auto store = stored.find(op->getBlock()); store != stored.end())
      nodes[load].same = store->second;
    else
      exposed.push_back(op);
  }
  if (!exposed.empty() && !exposed.back()->getBlock()->isEntryBlock()) {
    if (!findJoins())
      return false;
    indexDefinitions();
  }
  for (Operation *load : exposed) {
    unsigned start = getAtStart(load->getBlock());
    nodes[getNode(load->getResult(0))].same = start;
  }
  if (!resolvePhis())
    return false;

  Operation *first = slot.accesses.front();
  auto entry = OpBuilder::atBlockBegin(&first->getParentRegion()->front());
  nodes[kUndefined].value =
      LLVM::UndefOp::create(entry, first->getLoc(), slot.type);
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
  return true;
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
  if (!isAggregate(type)) {
    parts.push_back({type, offset});
    return offset >= begin && offset + size <= end && parts.size() <= kMaxParts;
  }
  uint64_t count = getMemberCount(type);
  return count <= kMaxParts &&
         llvm::all_of(llvm::seq(count), [&](uint64_t index) {
           return collectParts(getMemberType(type, index),
                               offset + layout.getOffset(type, index), begin,
                               end, parts);
         });
}

/// Whether every bit of a value's memory belongs to the value.
static bool fillsItsMemory(Type type, LLVMLayout &layout) {
  Type scalar = getElementTypeOrSelf(type);
  if (!scalar.isIntOrFloat())
    return isa<LLVM::LLVMPointerType, LLVM::LLVMTargetExtType>(type);
  return getWidth(type) * std::max<uint64_t>(getMemberCount(type), 1) ==
         8 * layout.getSize(type);
}

/// Replaces a use of several parts by a use of each.
bool Promoter::splitUse(LLVM::AllocaOp variable, Use use) {
  Operation *op = use.op;
  Emitter emit(op);
  SmallVector<Part> parts;
  if (Type type = getMovedType(op)) {
    if (!isAggregate(type) ||
        !collectParts(type, 0, 0, layout.getSize(type), parts))
      return false;
    if (Value loaded = accessByMembers(emit, op, layout))
      op->getResult(0).replaceAllUsesWith(loaded);
    op->erase();
    return true;
  }

  std::optional<APInt> length = getConstant(op->getOperand(2));
  std::optional<APInt> filler = getConstant(op->getOperand(1));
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
    tiles.push_back(isPart ? parts[next++] : Part{emit.getI8Type(), at});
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
      return getElementTypeOrSelf(each).isIntOrFloat() &&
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
  int64_t budget = kBaseSteps;
  for (Block *block : blocks) {
    for (Operation &op : llvm::make_early_inc_range(*block)) {
      budget += kStepsPerOperation;
      if (isa<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp>(op))
        op.erase();
    }
  }

  ControlFlow flow(function.getBody(), budget);
  for (unsigned round = 0; round < kMaxRounds; ++round) {
    simplifyValues(blocks);
    auto variables = llvm::to_vector(function.front().getOps<LLVM::AllocaOp>());
    if (variables.empty())
      return;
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
        Emitter emit(&op);
        if (isa<LLVM::StoreOp>(op)) {
          op.setOperand(
              0, emit.create<LLVM::BitcastOp>(slot.type, op.getOperand(0)));
          continue;
        }
        Value loaded = op.getResult(0);
        loaded.setType(slot.type);
        emit.setInsertionPointAfter(&op);
        auto cast = emit.create<LLVM::BitcastOp>(type, loaded);
        loaded.replaceAllUsesExcept(cast, cast);
      }
    }
    // Pointers come first, since one that stays in memory slows its accesses.
    bool hasPromoted = false;
    for (bool wantsPointers : {true, false})
      for (const Slot &slot : slots)
        if (isa<LLVM::LLVMPointerType>(slot.type) == wantsPointers)
          hasPromoted |= Renamer(slot, flow).run();
    if (!hasPromoted)
      break;
  }
  simplifyValues(blocks);
}

namespace {
struct PromoteAllocas : impl::PromoteAllocasPassBase<PromoteAllocas> {
  LogicalResult run(ModuleOp module) override {
    forEachShare(module, [&](ArrayRef<LLVM::LLVMFuncOp> functions) {
      Promoter promoter(module);
      for (LLVM::LLVMFuncOp function : functions)
        promoter.run(function);
    });
    markAnalysesPreserved<Inventory>();
    return success();
  }
};
} // namespace

} // namespace mlir::spv
