//===- Slots.cpp - What mem2reg and SROA both ask of a variable -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Slots.h"

#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Dialect/Transforms/MemorySlots.h"

namespace mlir::spv {

SmallVector<Operand> slots::getOperandsOf(Operation *op) {
  SmallVector<Operand> operands;
  (void)getOperands(op, *getInfo(op), operands);
  return operands;
}

bool slots::hasPhysicalAddressing(Operation *op) {
  auto module = op->getParentOfType<ModuleOp>();
  return module && llvm::is_contained({AddressingModel::Physical32,
                                       AddressingModel::Physical64},
                                      module.getAddressingModel());
}

bool slots::hasLastingDecoration(Operation *op) {
  AnnotationsAttr annotations = getAnnotations(op);
  return annotations &&
         !llvm::all_of(annotations.getDecorations(), [](DecorateAttr each) {
           return llvm::is_contained(
               {Decoration::RelaxedPrecision, Decoration::NoContraction,
                Decoration::Alignment, Decoration::Aliased,
                Decoration::AliasedPointer, Decoration::Restrict,
                Decoration::RestrictPointer, Decoration::NonWritable},
               each.getDecoration());
         });
}

/// Whether a phi may have `root` as its type, and no part of it is volatile.
static bool isPlainData(Type root, bool hasAddresses) {
  SetVector<Type> parts;
  parts.insert(root);
  for (size_t next = 0; next < parts.size(); ++next) {
    Type type = parts[next];
    if (auto structure = dyn_cast<StructType>(type)) {
      for (AnnotationsAttr member : structure.getAllMemberAnnotations())
        if (findDecoration(member, Decoration::Volatile))
          return false;
      parts.insert_range(structure.getMemberTypes());
    } else if (auto array = dyn_cast<ArrayType>(type)) {
      parts.insert(array.getElementType());
    } else if (std::optional<StorageClass> space = getStorageClass(type)) {
      if (!hasAddresses && space != StorageClass::PhysicalStorageBuffer)
        return false;
    } else if (!getScalarType(type).isIntOrFloat()) {
      return false;
    }
  }
  return true;
}

Type slots::getPlainContent(Operation *variable) {
  auto pointer = dyn_cast<PointerType>(variable->getResult(0).getType());
  return pointer && !hasLastingDecoration(variable) &&
                 isPlainData(pointer.getPointeeType(),
                             hasPhysicalAddressing(variable))
             ? pointer.getPointeeType()
             : nullptr;
}

bool slots::isAccessChain(Operation *op) {
  return isInst(op, Inst::AccessChain) || isInst(op, Inst::InBoundsAccessChain);
}

bool slots::isDebugDeclare(Operation *op) {
  return isInst(op, Inst::NS_DebugDeclare) || isInst(op, Inst::CL_DebugDeclare);
}

bool slots::isPlainAccess(OpOperand &use) {
  Operation *op = use.getOwner();
  bool isStore = isInst(op, Inst::Store);
  if (use.getOperandNumber() != 0 || (!isStore && !isInst(op, Inst::Load)))
    return false;
  constexpr auto kHints =
      static_cast<uint32_t>(MemoryAccess::Aligned | MemoryAccess::Nontemporal);
  SmallVector<Operand> operands = getOperandsOf(op);
  size_t mask = isStore ? 2 : 1;
  return operands.size() <= mask || (operands[mask].literal & ~kHints) == 0;
}

std::optional<uint32_t> slots::getConstantIndex(Type composite, Value index) {
  std::optional<uint64_t> value = getIntegerValue(index);
  std::optional<uint64_t> count = getNumElements(composite);
  // An index is signed.
  unsigned width = std::min(index.getType().getIntOrFloatBitWidth(), 32U);
  if (!value || !count || *value >= *count || *value >> (width - 1) ||
      !isa<StructType, ArrayType, VectorType, MatrixType>(composite))
    return std::nullopt;
  return *value;
}

void registerMemorySlotInterfaces(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, SpvDialect *) {
    slots::attachPromotion(context);
    slots::attachDestructuring(context);
  });
}

} // namespace mlir::spv
