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
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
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

static void addParameters(LLVM::LLVMFuncOp function, Seeds &definitions) {
  for (unsigned index = 0; index < function.getNumArguments(); ++index) {
    Type type = getTypeAttribute(function.getArgAttrDict(index));
    if (!type)
      continue;
    definitions.emplace_back(PointerSite::getParameter(function, index), type);
    if (!function.isExternal())
      definitions.emplace_back(function.getArgument(index), type);
  }
}

/// Calls `use` on each pointer that `op` uses with a type.
static void forEachUse(Operation *op, function_ref<void(Value, Type)> use) {
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](LLVM::GEPOp gep) {
        if (!isByteOffset(gep))
          use(gep.getBase(), gep.getElemType());
      })
      .Case([&](LLVM::LoadOp load) { use(load.getAddr(), load.getType()); })
      .Case([&](LLVM::StoreOp store) {
        use(store.getAddr(), store.getValue().getType());
      })
      .Case<LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp>(
          [&](auto atomic) { use(atomic.getPtr(), atomic.getVal().getType()); })
      .Case([&](spvk::InstOp instruction) {
        for (auto [index, argument] : llvm::enumerate(instruction.getArgs()))
          if (Type type = instruction.getPointee(index))
            use(argument, type);
      });
}

Type Pointees::getDefinedType(Value pointer) const {
  if (auto slot = pointer.getDefiningOp<LLVM::AllocaOp>())
    return slot.getElemType();
  if (auto address = pointer.getDefiningOp<LLVM::AddressOfOp>())
    if (auto global = symbols.lookup<LLVM::GlobalOp>(
            address.getGlobalNameAttr().getAttr()))
      return global.getType();
  auto gep = pointer.getDefiningOp<LLVM::GEPOp>();
  return gep && !isByteOffset(gep) ? getIndexedType(gep) : Type();
}

Type Pointees::get(PointerSite site) const {
  Value value = site.getValue();
  Type defined = value ? getDefinedType(value) : Type();
  return defined ? defined : types.lookup_or(site, byte);
}

Pointees::Pointees(const SymbolTable &symbols)
    : symbols(symbols),
      byte(IntegerType::get(symbols.getOp()->getContext(), 8)) {}

bool Pointees::needsInference(Operation *op) {
  if (auto gep = dyn_cast<LLVM::GEPOp>(op))
    return isByteOffset(gep);
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (llvm::any_of(block.getArguments(), isPointer))
        return true;
  return !isa<LLVM::AllocaOp, LLVM::AddressOfOp>(op) &&
         llvm::any_of(op->getResults(), isPointer);
}

void Pointees::infer(mlir::ModuleOp module) {
  PointerCopies copies(module);
  auto getSpreadType = [&](Operation *op) {
    return op->getNumResults() == 1 && isPointer(op->getResult(0)) &&
                   copies.isCopied(op->getResult(0))
               ? getDefinedType(op->getResult(0))
               : Type();
  };
  auto getByteOffset = [](Operation *op) {
    auto gep = dyn_cast<LLVM::GEPOp>(op);
    return gep && isByteOffset(gep) ? gep : nullptr;
  };
  auto matters = [&](Operation *op) {
    bool found =
        isa<LLVM::LLVMFuncOp>(op) || getByteOffset(op) || getSpreadType(op);
    forEachUse(op, [&](Value pointer, Type) {
      found = found || !getDefinedType(pointer);
    });
    return found;
  };
  Seeds definitions, uses;
  SmallVector<LLVM::GEPOp> offsets;
  for (Operation *op : findOps(
           llvm::to_vector_of<Operation *>(module.getOps<LLVM::LLVMFuncOp>()),
           matters)) {
    if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op))
      addParameters(function, definitions);
    if (Type type = getSpreadType(op))
      definitions.emplace_back(op->getResult(0), type);
    forEachUse(op, [&](Value pointer, Type type) {
      uses.emplace_back(pointer, type);
    });
    if (LLVM::GEPOp gep = getByteOffset(op))
      offsets.push_back(gep);
  }
  // Pointers inside memory are all to bytes, so that is a poor type to spread.
  llvm::erase_if(
      uses, [](auto &seed) { return isa<LLVM::LLVMPointerType>(seed.second); });
  llvm::append_range(definitions, uses);
  copies.spread(types, definitions);

  // A pointer that is only ever offset is likely an array of what lies there.
  Seeds bases;
  for (LLVM::GEPOp gep : offsets)
    if (Type type = types.lookup(gep.getRes()))
      bases.emplace_back(gep.getBase(), type);
  copies.spread(types, bases);
}
