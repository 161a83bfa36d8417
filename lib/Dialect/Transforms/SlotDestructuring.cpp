//===- SlotDestructuring.cpp - The interfaces that SROA needs -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A struct or an array becomes one variable for each element, if the first
// index of each chain into it is a constant. Vectors and matrices stay whole,
// since mem2reg handles their lanes.
//
//===----------------------------------------------------------------------===//

#include "Slots.h"

#include "SpvDialect/Dialect/IR/StructureOps.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::slots;

using Parts = DenseMap<Attribute, MemorySlot>;
using UsedIndices = SmallPtrSetImpl<Attribute>;

/// MLIR lists the elements of each candidate, used or not.
constexpr uint64_t kMaxElements = 1024;
/// A load or a store of the whole becomes one for each element, up to this
/// many.
constexpr uint64_t kMaxMovedElements = 16;

static Attribute getKey(Type composite, uint32_t index) {
  return Builder(composite.getContext()).getIndexAttr(index);
}

static llvm::iota_range<uint32_t> getIndices(Type composite) {
  return llvm::seq(static_cast<uint32_t>(*getNumElements(composite)));
}

/// Element `index` of the initializer of `variable`, or null.
static Attribute getInitialElement(Operation *variable, uint32_t index) {
  auto constant = variable->getOperand(0).getDefiningOp<ConstantOp>();
  return constant ? getConstantElement(constant.getValue(), index) : nullptr;
}

/// Whether an access states an alignment that only its place in the whole
/// gives.
static bool isOveraligned(Operation *access) {
  bool isStore = isInst(access, Inst::Store);
  SmallVector<Operand> operands = getOperandsOf(access);
  size_t mask = isStore ? 2 : 1;
  if (operands.size() <= mask ||
      !bitEnumContainsAll(MemoryAccess(operands[mask].literal),
                          MemoryAccess::Aligned))
    return false;
  Type type =
      (isStore ? access->getOperand(1) : access->getResult(0)).getType();
  uint64_t bits = 8;
  if (auto vector = dyn_cast<VectorType>(type);
      vector && vector.getElementType().isIntOrFloat())
    bits = vector.getNumElements() * vector.getElementTypeBitWidth();
  else if (type.isIntOrFloat())
    bits = type.getIntOrFloatBitWidth();
  else if (getStorageClass(type))
    bits = access->getParentOfType<spv::ModuleOp>().getAddressingModel() ==
                   AddressingModel::Physical32
               ? 32
               : 64;
  return operands[mask + 1].literal > llvm::PowerOf2Ceil(bits) / 8;
}

namespace {
template <typename Composite>
struct TypeModel
    : DestructurableTypeInterface::ExternalModel<TypeModel<Composite>,
                                                 Composite> {
  std::optional<DenseMap<Attribute, Type>>
  getSubelementIndexMap(Type type) const {
    if (getNumElements(type).value_or(UINT64_MAX) > kMaxElements)
      return std::nullopt;
    DenseMap<Attribute, Type> elements;
    for (uint32_t index : getIndices(type))
      elements[getKey(type, index)] = getElementType(type, index);
    return elements;
  }

  Type getTypeAtIndex(Type type, Attribute key) const {
    std::optional<uint64_t> index = getIntegerValue(key);
    return index ? getElementType(type, *index) : nullptr;
  }
};

struct VariableModel
    : DestructurableAllocationOpInterface::FallbackModel<VariableModel> {
  SmallVector<DestructurableMemorySlot>
  getDestructurableSlots(Operation *op) const {
    // Splitting gains nothing without a chain, and a debugger needs the whole.
    if (llvm::none_of(op->getUsers(), isAccessChain) ||
        llvm::any_of(op->getUsers(), isDebugDeclare))
      return {};
    auto type =
        dyn_cast_or_null<DestructurableTypeInterface>(getPlainContent(op));
    auto elements = type ? type.getSubelementIndexMap() : std::nullopt;
    if (!elements || (op->getNumOperands() && !getInitialElement(op, 0)))
      return {};
    return {{{op->getResult(0), type}, std::move(*elements)}};
  }

  static void decoratePart(Operation *part, Operation *whole, Type composite,
                           uint32_t index) {
    auto structure = dyn_cast<StructType>(composite);
    if (findDecoration(structure ? structure.getMemberAnnotations(index)
                                 : getAnnotations(whole),
                       Decoration::RelaxedPrecision))
      addDecoration(part, Decoration::RelaxedPrecision);
    // A variable that holds device addresses must say what they may alias.
    Type held = getElementType(composite, index);
    while (auto array = dyn_cast<ArrayType>(held))
      held = array.getElementType();
    if (getStorageClass(held) == StorageClass::PhysicalStorageBuffer)
      addDecoration(part, Decoration::AliasedPointer);
  }

  Parts destructure(
      Operation *op, const DestructurableMemorySlot &slot,
      const UsedIndices &used, OpBuilder &outer,
      SmallVectorImpl<DestructurableAllocationOpInterface> &added) const {
    InstructionBuilder builder(op->getLoc(), outer);
    builder.setInsertionPoint(op);
    Parts parts;
    for (uint32_t index : getIndices(slot.elemType)) {
      Attribute key = getKey(slot.elemType, index);
      if (!used.contains(key))
        continue;
      Type type = getElementType(slot.elemType, index);
      SmallVector<Operand, 2> operands = {StorageClass::Function};
      if (op->getNumOperands())
        operands.emplace_back(
            op->getDialect()
                ->materializeConstant(builder, getInitialElement(op, index),
                                      type, op->getLoc())
                ->getResult(0));
      Operation *part = builder.create(
          Inst::Variable, getPointerType(type, StorageClass::Function),
          operands);
      decoratePart(part, op, slot.elemType, index);
      added.push_back(cast<DestructurableAllocationOpInterface>(part));
      parts[key] = {part->getResult(0), type};
    }
    return parts;
  }

  std::optional<DestructurableAllocationOpInterface>
  handleDestructuringComplete(Operation *op, const DestructurableMemorySlot &,
                              OpBuilder &) const {
    op->erase();
    return std::nullopt;
  }
};

/// For loads and stores of the whole variable.
struct AccessModel
    : DestructurableAccessorOpInterface::FallbackModel<AccessModel> {
  bool canRewire(Operation *op, const DestructurableMemorySlot &slot,
                 UsedIndices &used, SmallVectorImpl<MemorySlot> &,
                 const DataLayout &) const {
    if (op->getOperand(0) != slot.ptr || !isPlainAccess(op->getOpOperand(0)) ||
        slot.subelementTypes.size() > kMaxMovedElements)
      return false;
    used.insert_range(llvm::make_first_range(slot.subelementTypes));
    return true;
  }

  DeletionKind rewire(Operation *op, const DestructurableMemorySlot &slot,
                      Parts &parts, OpBuilder &outer,
                      const DataLayout &) const {
    InstructionBuilder builder(op->getLoc(), outer);
    SmallVector<Operand> loaded;
    for (uint32_t index : getIndices(slot.elemType)) {
      MemorySlot part = parts.at(getKey(slot.elemType, index));
      if (isInst(op, Inst::Load)) {
        loaded.emplace_back(
            builder.createValue(Inst::Load, part.elemType, {part.ptr}));
        continue;
      }
      Value element = builder.createValue(Inst::CompositeExtract, part.elemType,
                                          {op->getOperand(1), index});
      builder.create(Inst::Store, nullptr, {part.ptr, element});
    }
    if (isInst(op, Inst::Load)) {
      Operation *whole =
          builder.create(Inst::CompositeConstruct, slot.elemType, loaded);
      whole->setDiscardableAttrs(op->getDiscardableAttrDictionary());
      op->replaceAllUsesWith(whole);
    }
    return DeletionKind::Delete;
  }
};

/// For loads, stores and chains: whether they stay inside one element.
struct SafetyModel
    : SafeMemorySlotAccessOpInterface::FallbackModel<SafetyModel> {
  LogicalResult ensureOnlySafeAccesses(Operation *op, const MemorySlot &slot,
                                       SmallVectorImpl<MemorySlot> &further,
                                       const DataLayout &) const {
    if (llvm::is_contained(op->getOperands().drop_front(), slot.ptr))
      return failure();
    if (!isAccessChain(op))
      return failure(isOveraligned(op));
    // With addresses, only an in-bounds chain is known not to leave its array.
    bool mayLeave = isInst(op, Inst::AccessChain) && hasPhysicalAddressing(op);
    Type type = slot.elemType;
    for (Value operand : op->getOperands().drop_front()) {
      std::optional<uint32_t> index = getConstantIndex(type, operand);
      type = getElementType(type, index.value_or(0));
      if (!type || (!index && mayLeave))
        return failure();
    }
    further.push_back({op->getResult(0), type});
    return success();
  }
};

struct ChainModel
    : DestructurableAccessorOpInterface::FallbackModel<ChainModel> {
  bool canRewire(Operation *op, const DestructurableMemorySlot &slot,
                 UsedIndices &used, SmallVectorImpl<MemorySlot> &further,
                 const DataLayout &layout) const {
    if (op->getNumOperands() < 2 || hasLastingDecoration(op))
      return false;
    std::optional<uint32_t> index =
        getConstantIndex(slot.elemType, op->getOperand(1));
    if (!index ||
        failed(SafetyModel().ensureOnlySafeAccesses(op, slot, further, layout)))
      return false;
    used.insert(getKey(slot.elemType, *index));
    // The new variable replaces a chain of one index, so needs the same type.
    return op->getNumOperands() > 2 ||
           op->getResult(0).getType() ==
               getPointerType(getElementType(slot.elemType, *index),
                              StorageClass::Function);
  }

  DeletionKind rewire(Operation *op, const DestructurableMemorySlot &slot,
                      Parts &parts, OpBuilder &, const DataLayout &) const {
    uint32_t index = *getConstantIndex(slot.elemType, op->getOperand(1));
    Value part = parts.at(getKey(slot.elemType, index)).ptr;
    if (op->getNumOperands() == 2) {
      op->getResult(0).replaceAllUsesWith(part);
      return DeletionKind::Delete;
    }
    op->setOperand(0, part);
    op->eraseOperand(1);
    return DeletionKind::Keep;
  }
};
} // namespace

void slots::attachDestructuring(MLIRContext *context) {
  StructType::attachInterface<TypeModel<StructType>>(*context);
  ArrayType::attachInterface<TypeModel<ArrayType>>(*context);
  attach<VariableModel>(context, Inst::Variable);
  for (Inst inst : {Inst::Load, Inst::Store})
    attach<AccessModel, SafetyModel>(context, inst);
  for (Inst inst : {Inst::AccessChain, Inst::InBoundsAccessChain})
    attach<ChainModel, SafetyModel>(context, inst);
}
