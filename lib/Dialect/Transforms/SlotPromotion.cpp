//===- SlotPromotion.cpp - The interfaces that mem2reg needs --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Shaders mostly reach the lanes of a vector through access chains, and
// splitting every such vector would make the code longer. So an access through
// a chain of constants counts as an access of the whole variable:
//
//   %p = AccessChain %v, 1        Load %p      ->  CompositeExtract %now, 1
//                                 Store %p, %x ->  CompositeInsert %x, %now, 1
//
// MLIR places phis by looking only at the blocks of the variable's direct
// users. So the chain itself claims to load and to store, without changing the
// value, and its accesses must lie in its block.
//
//===----------------------------------------------------------------------===//

#include "Slots.h"

#include "SpvDialect/Dialect/IR/ControlFlowOps.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::slots;

using BlockingUses = SmallPtrSetImpl<OpOperand *>;

/// Each insertion makes a new value, which a driver may copy whole. So a longer
/// array stays in memory if its elements are accessed.
constexpr uint64_t kMaxIndexedElements = 64;

/// The indices that lead from the start of `slot` to `pointer`, which is either
/// the slot or one chain of constants into it.
static std::optional<SmallVector<Operand>> getPath(const MemorySlot &slot,
                                                   Value pointer) {
  SmallVector<Operand> path;
  if (pointer == slot.ptr)
    return path;
  Operation *chain = pointer.getDefiningOp();
  if (!isAccessChain(chain) || chain->getOperand(0) != slot.ptr ||
      chain->getNumOperands() == 1)
    return std::nullopt;
  Type type = slot.elemType;
  for (Value operand : chain->getOperands().drop_front()) {
    std::optional<uint32_t> index = getConstantIndex(type, operand);
    if (!index || getNumElements(type) > kMaxIndexedElements)
      return std::nullopt;
    path.emplace_back(*index);
    type = getElementType(type, *index);
  }
  return path;
}

/// Whether `pointer` is `slot`, or a chain into it.
static bool pointsInto(const MemorySlot &slot, Value pointer) {
  Operation *source = pointer.getDefiningOp();
  return pointer == slot.ptr ||
         (isAccessChain(source) && source->getOperand(0) == slot.ptr);
}

static void addUses(Operation *op, SmallVectorImpl<OpOperand *> &uses) {
  llvm::append_range(uses, llvm::make_pointer_range(op->getUses()));
}

namespace {
struct VariableModel
    : PromotableAllocationOpInterface::FallbackModel<VariableModel> {
  SmallVector<MemorySlot> getPromotableSlots(Operation *op) const {
    // Elsewhere an initializer acts each time that its block runs, which a
    // default value cannot express.
    Type content = getPlainContent(op);
    if (!content || (op->getNumOperands() && !op->getBlock()->isEntryBlock()))
      return {};
    return {{op->getResult(0), content}};
  }

  Value getDefaultValue(Operation *op, const MemorySlot &slot,
                        OpBuilder &builder) const {
    if (op->getNumOperands())
      return op->getOperand(0);
    // The value may flow into a loop that the variable lies in.
    InstructionBuilder atStart(op->getLoc(), builder);
    atStart.setInsertionPointToStart(&op->getParentRegion()->front());
    return atStart.createConstant(UndefAttr::get(slot.elemType));
  }

  void handleBlockArgument(Operation *op, const MemorySlot &, BlockArgument phi,
                           OpBuilder &builder) const {
    if (!findDecoration(getAnnotations(op), Decoration::RelaxedPrecision))
      return;
    OpBuilder::InsertionGuard guard(builder);
    if (LabelOp label = findLabel(*phi.getOwner()))
      builder.setInsertionPointAfter(label);
    addDecoration(PhiOp::create(builder, op->getLoc(), phi),
                  Decoration::RelaxedPrecision);
  }

  std::optional<PromotableAllocationOpInterface>
  handlePromotionComplete(Operation *op, const MemorySlot &, Value defaultValue,
                          OpBuilder &) const {
    if (defaultValue && defaultValue.use_empty())
      defaultValue.getDefiningOp()->erase();
    op->erase();
    return std::nullopt;
  }
};

/// For loads and stores.
struct AccessModel : PromotableMemOpInterface::FallbackModel<AccessModel> {
  bool loadsFrom(Operation *op, const MemorySlot &slot) const {
    // A store to one element keeps the others.
    return pointsInto(slot, op->getOperand(0)) &&
           (isInst(op, Inst::Load) || op->getOperand(0) != slot.ptr);
  }

  bool storesTo(Operation *op, const MemorySlot &slot) const {
    return isInst(op, Inst::Store) && pointsInto(slot, op->getOperand(0));
  }

  Value getStored(Operation *op, const MemorySlot &slot, OpBuilder &builder,
                  Value current, const DataLayout &) const {
    if (op->getOperand(0) == slot.ptr)
      return op->getOperand(1);
    SmallVector<Operand> operands = {op->getOperand(1), current};
    operands.append(*getPath(slot, op->getOperand(0)));
    Operation *insertion =
        InstructionBuilder(op->getLoc(), builder)
            .create(Inst::CompositeInsert, slot.elemType, operands);
    setLine(insertion, getLine(op));
    if (findDecoration(getAnnotations(slot.ptr.getDefiningOp()),
                       Decoration::RelaxedPrecision))
      addDecoration(insertion, Decoration::RelaxedPrecision);
    return insertion->getResult(0);
  }

  bool canUsesBeRemoved(Operation *op, const MemorySlot &slot,
                        const BlockingUses &uses,
                        SmallVectorImpl<OpOperand *> &,
                        const DataLayout &) const {
    return uses.size() == 1 && isPlainAccess(**uses.begin()) &&
           pointsInto(slot, op->getOperand(0));
  }

  DeletionKind removeBlockingUses(Operation *op, const MemorySlot &slot,
                                  const BlockingUses &, OpBuilder &builder,
                                  Value current, const DataLayout &) const {
    if (isInst(op, Inst::Store))
      return DeletionKind::Delete;
    // A decoration such as NonUniform needs an instruction to stay on.
    SmallVector<Operand> operands = {current};
    operands.append(*getPath(slot, op->getOperand(0)));
    if (operands.size() > 1 || hasLastingDecoration(op)) {
      Operation *read = InstructionBuilder(op->getLoc(), builder)
                            .create(operands.size() > 1 ? Inst::CompositeExtract
                                                        : Inst::CopyObject,
                                    op->getResult(0).getType(), operands);
      read->setDiscardableAttrs(op->getDiscardableAttrDictionary());
      current = read->getResult(0);
    }
    op->getResult(0).replaceAllUsesWith(current);
    return DeletionKind::Delete;
  }
};

struct ChainModel : PromotableMemOpInterface::FallbackModel<ChainModel> {
  bool loadsFrom(Operation *op, const MemorySlot &slot) const {
    return op->getOperand(0) == slot.ptr;
  }

  bool storesTo(Operation *op, const MemorySlot &slot) const {
    return op->getOperand(0) == slot.ptr &&
           llvm::any_of(op->getUsers(), [](Operation *user) {
             return isInst(user, Inst::Store);
           });
  }

  Value getStored(Operation *, const MemorySlot &, OpBuilder &, Value current,
                  const DataLayout &) const {
    return current;
  }

  bool canUsesBeRemoved(Operation *op, const MemorySlot &slot,
                        const BlockingUses &,
                        SmallVectorImpl<OpOperand *> &further,
                        const DataLayout &) const {
    addUses(op, further);
    return !hasLastingDecoration(op) && getPath(slot, op->getResult(0)) &&
           llvm::all_of(op->getUses(), [&](OpOperand &use) {
             return isPlainAccess(use) &&
                    use.getOwner()->getBlock() == op->getBlock();
           });
  }

  DeletionKind removeBlockingUses(Operation *, const MemorySlot &,
                                  const BlockingUses &, OpBuilder &, Value,
                                  const DataLayout &) const {
    return DeletionKind::Delete;
  }
};

/// For the markers of a lifetime, and the casts that lead only to those.
struct MarkerModel : PromotableOpInterface::FallbackModel<MarkerModel> {
  bool canUsesBeRemoved(Operation *op, const BlockingUses &,
                        SmallVectorImpl<OpOperand *> &further,
                        const DataLayout &) const {
    addUses(op, further);
    return llvm::all_of(op->getUsers(), [](Operation *user) {
      return isInst(user, Inst::LifetimeStart) ||
             isInst(user, Inst::LifetimeStop);
    });
  }

  DeletionKind removeBlockingUses(Operation *, const BlockingUses &,
                                  OpBuilder &) const {
    return DeletionKind::Delete;
  }

  bool requiresReplacedValues(Operation *) const { return false; }
  void visitReplacedValues(Operation *, ArrayRef<std::pair<Operation *, Value>>,
                           OpBuilder &) const {}
};

/// Turns a `DebugDeclare` into a `DebugValue` for each new value.
struct DeclareModel : PromotableOpInterface::FallbackModel<DeclareModel> {
  static void describe(Operation *declare, Value value, OpBuilder &builder) {
    SmallVector<Operand> operands = getOperandsOf(declare);
    operands[1] = value;
    InstructionBuilder(declare->getLoc(), builder)
        .create(isInst(declare, Inst::NS_DebugDeclare) ? Inst::NS_DebugValue
                                                       : Inst::CL_DebugValue,
                nullptr, operands);
  }

  bool canUsesBeRemoved(Operation *op, const BlockingUses &uses,
                        SmallVectorImpl<OpOperand *> &,
                        const DataLayout &) const {
    return uses.size() == 1 && uses.contains(&op->getOpOperand(0)) &&
           op->getNumOperands() == 1;
  }

  DeletionKind removeBlockingUses(Operation *op, const BlockingUses &,
                                  OpBuilder &builder) const {
    if (Operation *variable = op->getOperand(0).getDefiningOp();
        variable->getNumOperands())
      describe(op, variable->getOperand(0), builder);
    return DeletionKind::Delete;
  }

  bool requiresReplacedValues(Operation *) const { return true; }

  void visitReplacedValues(Operation *op,
                           ArrayRef<std::pair<Operation *, Value>> stores,
                           OpBuilder &builder) const {
    for (auto [store, value] : stores) {
      if (isAccessChain(store))
        continue;
      // The listed value may be a load that has since been replaced.
      bool isWhole = store->getOperand(0) == op->getOperand(0);
      builder.setInsertionPointAfter(isWhole ? store : value.getDefiningOp());
      describe(op, isWhole ? store->getOperand(1) : value, builder);
    }
  }
};
} // namespace

void slots::attachPromotion(MLIRContext *context) {
  attach<VariableModel>(context, Inst::Variable);
  for (Inst inst : {Inst::Load, Inst::Store})
    attach<AccessModel>(context, inst);
  for (Inst inst : {Inst::AccessChain, Inst::InBoundsAccessChain})
    attach<ChainModel>(context, inst);
  for (Inst inst : {Inst::LifetimeStart, Inst::LifetimeStop, Inst::Bitcast})
    attach<MarkerModel>(context, inst);
  for (Inst inst : {Inst::NS_DebugDeclare, Inst::CL_DebugDeclare})
    attach<DeclareModel>(context, inst);
}
