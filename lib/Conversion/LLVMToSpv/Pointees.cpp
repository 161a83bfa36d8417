//===- Pointees.cpp - Chooses a pointee for each opaque pointer -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pointer that is defined with a type has that type. Any other takes the type
// of its first typed use, and failing that, of the nearest copy that has one.
//
//===----------------------------------------------------------------------===//

#include "Pointees.h"

#include "SpvDialect/Kernel/Analysis/PointerCopies.h"
#include "SpvDialect/Kernel/IR/Ops.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "SpvDialect/Support/Prefetch.h"

using namespace mlir;
using namespace mlir::spv;

using Seeds = SmallVector<std::pair<PointerSite, Type>>;

/// The type that `gep` ends at.
static Type getIndexedType(LLVM::GEPOp gep) {
  Type type = gep.getElemType();
  for (int32_t index : gep.getRawConstantIndices().drop_front())
    type = getMemberType(type, index);
  return type;
}

/// LLVM writes most constant offsets over `i8`, which says nothing of the type.
static bool isByteOffset(LLVM::GEPOp gep) {
  return gep.getElemType().isInteger(8);
}

static Type getTypeAttribute(DictionaryAttr attributes) {
  for (StringRef name : {LLVM::LLVMDialect::getByValAttrName(),
                         LLVM::LLVMDialect::getStructRetAttrName(),
                         LLVM::LLVMDialect::getElementTypeAttrName()})
    if (auto type = attributes ? attributes.getAs<TypeAttr>(name) : nullptr)
      return type.getValue();
  return nullptr;
}

/// Adds what `op` says of the pointer that it defines, or of those that it
/// uses.
static void collect(Operation *op, const SymbolTable &symbols,
                    Seeds &definitions, Seeds &uses) {
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](LLVM::AllocaOp slot) {
        definitions.emplace_back(slot.getRes(), slot.getElemType());
      })
      .Case([&](LLVM::AddressOfOp address) {
        if (auto global = symbols.lookup<LLVM::GlobalOp>(
                address.getGlobalNameAttr().getAttr()))
          definitions.emplace_back(address.getRes(), global.getType());
      })
      .Case([&](LLVM::GEPOp gep) {
        if (isByteOffset(gep))
          return;
        definitions.emplace_back(gep.getRes(), getIndexedType(gep));
        uses.emplace_back(gep.getBase(), gep.getElemType());
      })
      .Case([&](LLVM::LoadOp load) {
        uses.emplace_back(load.getAddr(), load.getType());
      })
      .Case([&](LLVM::StoreOp store) {
        uses.emplace_back(store.getAddr(), store.getValue().getType());
      })
      .Case<LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp>([&](auto atomic) {
        uses.emplace_back(atomic.getPtr(), atomic.getVal().getType());
      })
      .Case([&](spvk::InstOp instruction) {
        for (auto [index, argument] : llvm::enumerate(instruction.getArgs()))
          if (Type type = instruction.getPointee(index))
            uses.emplace_back(argument, type);
      });
}

Pointees::Pointees(mlir::ModuleOp module)
    : byte(IntegerType::get(module.getContext(), 8)) {
  SymbolTable symbols(module);
  Seeds definitions, uses;
  SmallVector<LLVM::GEPOp> offsets;
  for (auto function : prefetched(module.getOps<LLVM::LLVMFuncOp>())) {
    for (unsigned index = 0; index < function.getNumArguments(); ++index) {
      Type type = getTypeAttribute(function.getArgAttrDict(index));
      if (!type)
        continue;
      definitions.emplace_back(PointerSite::getParameter(function, index),
                               type);
      if (!function.isExternal())
        definitions.emplace_back(function.getArgument(index), type);
    }
    for (Operation &op : function.getOps()) {
      collect(&op, symbols, definitions, uses);
      if (auto gep = dyn_cast<LLVM::GEPOp>(op); gep && isByteOffset(gep))
        offsets.push_back(gep);
    }
  }

  // Pointers inside memory are all to bytes, so that is a poor type to spread.
  llvm::erase_if(
      uses, [](auto &seed) { return isa<LLVM::LLVMPointerType>(seed.second); });
  llvm::append_range(definitions, uses);
  PointerCopies copies(module);
  copies.spread(types, definitions);

  // A pointer that is only ever offset is likely an array of what lies there.
  Seeds bases;
  for (LLVM::GEPOp gep : offsets)
    if (Type type = types.lookup(gep.getRes()))
      bases.emplace_back(gep.getBase(), type);
  copies.spread(types, bases);
}
