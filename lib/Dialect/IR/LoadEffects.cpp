//===- LoadEffects.cpp - The memory effects of a load ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/Generated/MemoryOps.h"
#include "SpvDialect/Dialect/IR/Instruction.h"

using namespace mlir;
using namespace mlir::spv;

/// Whether nothing but this invocation's own writes changes what `pointer`
/// points to. Any other memory may be decorated Volatile, out of sight.
static bool isStable(Value pointer) {
  StorageClass storageClass = *getStorageClass(pointer.getType());
  if (storageClass != StorageClass::Function)
    return llvm::is_contained({StorageClass::Private, StorageClass::Input,
                               StorageClass::UniformConstant,
                               StorageClass::PushConstant},
                              storageClass);
  constexpr unsigned maxChainLength = 8;
  for (unsigned step = 0; step < maxChainLength; ++step) {
    Operation *source = pointer.getDefiningOp();
    if (isa_and_present<VariableOp>(source))
      return !findDecoration(getAnnotations(source), Decoration::Volatile);
    if (!isa_and_present<AccessChainOp, InBoundsAccessChainOp, PtrAccessChainOp,
                         InBoundsPtrAccessChainOp>(source))
      break;
    pointer = source->getOperand(0);
  }
  return false;
}

void LoadOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  effects.emplace_back(MemoryEffects::Read::get(), &getPointerMutable());
  constexpr MemoryAccess observable =
      MemoryAccess::Volatile | MemoryAccess::MakePointerVisible;
  if (bitEnumContainsAny(getMemoryAccess().value_or(MemoryAccess::None),
                         observable) ||
      !isStable(getPointer()))
    effects.emplace_back(MemoryEffects::Write::get());
}
