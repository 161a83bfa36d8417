//===- LongZeros.cpp - Keeps the import of long zero arrays cheap ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Upstream's importer lists every element of a `zeroinitializer`, though it
// then makes one operation of it. It takes `poison` in one step. So in a type
// that holds a long array, zero passes through the importer disguised as
// poison, and true poison becomes undef, which is one of the values that it may
// take.
//
//===----------------------------------------------------------------------===//

#include "ImportDetail.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace mlir;

/// An array or a vector with more elements is long.
static constexpr uint64_t kMaxShortLength = 4096;

static std::pair<uint64_t, ArrayRef<llvm::Type *>> getShape(llvm::Type *type) {
  if (auto *vector = dyn_cast<llvm::FixedVectorType>(type))
    return {vector->getNumElements(), {}};
  if (!type->isAggregateType())
    return {};
  return {type->isArrayTy() ? type->getArrayNumElements() : 0,
          type->subtypes()};
}

static std::pair<uint64_t, SmallVector<Type>> getShape(Type type) {
  if (auto vector = dyn_cast<VectorType>(type); vector && !vector.isScalable())
    return {static_cast<uint64_t>(vector.getNumElements()), {}};
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return {array.getNumElements(), {array.getElementType()}};
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    return {0, llvm::to_vector(record.getBody())};
  return {};
}

/// Whether a type, of LLVM or of MLIR, is or holds a long array.
template <typename AnyType>
static bool isLong(AnyType type, DenseMap<AnyType, bool> &known) {
  if (auto found = known.find(type); found != known.end())
    return found->second;
  auto [length, members] = getShape(type);
  bool result =
      length > kMaxShortLength || llvm::any_of(members, [&](AnyType member) {
        return isLong(member, known);
      });
  return known[type] = result;
}

namespace {
struct Disguiser {
  llvm::Constant *disguise(llvm::Constant *constant);

  DenseMap<llvm::Type *, bool> longTypes;
  DenseMap<llvm::Constant *, llvm::Constant *> aggregates;
  bool hasDisguised = false;
};
} // namespace

llvm::Constant *Disguiser::disguise(llvm::Constant *constant) {
  llvm::Type *type = constant->getType();
  if (!isa<llvm::ConstantAggregateZero, llvm::PoisonValue, llvm::ConstantArray,
           llvm::ConstantStruct>(constant) ||
      !isLong(type, longTypes))
    return constant;
  if (isa<llvm::PoisonValue>(constant))
    return llvm::UndefValue::get(type);
  if (isa<llvm::ConstantAggregateZero>(constant)) {
    hasDisguised = true;
    return llvm::PoisonValue::get(type);
  }
  if (llvm::Constant *known = aggregates.lookup(constant))
    return known;
  SmallVector<llvm::Constant *> members;
  for (llvm::Value *member : constant->operand_values())
    members.push_back(disguise(cast<llvm::Constant>(member)));
  return aggregates[constant] =
             type->isArrayTy()
                 ? llvm::ConstantArray::get(cast<llvm::ArrayType>(type),
                                            members)
                 : llvm::ConstantStruct::get(cast<llvm::StructType>(type),
                                             members);
}

bool spv::detail::disguiseLongZeros(llvm::Module &module) {
  Disguiser disguiser;
  for (llvm::GlobalVariable &global : module.globals())
    if (global.hasInitializer())
      global.setInitializer(disguiser.disguise(global.getInitializer()));
  for (llvm::Function &function : module)
    for (llvm::Instruction &instruction : llvm::instructions(function))
      for (llvm::Use &operand : instruction.operands())
        if (auto *constant = dyn_cast<llvm::Constant>(operand))
          if (llvm::Constant *other = disguiser.disguise(constant);
              other != constant)
            operand.set(other);
  return disguiser.hasDisguised;
}

void spv::detail::restoreLongZeros(Operation *module) {
  DenseMap<Type, bool> longTypes;
  module->walk([&](LLVM::PoisonOp poison) {
    if (!isLong(poison.getType(), longTypes))
      return;
    OpBuilder builder(poison);
    poison->replaceAllUsesWith(
        LLVM::ZeroOp::create(builder, poison.getLoc(), poison.getType()));
    poison.erase();
  });
}
